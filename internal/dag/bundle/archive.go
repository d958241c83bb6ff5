package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// otherArchives would otherwise be taken for a document in the wrong encoding.
var otherArchives = []string{".7z", ".bz2", ".rar", ".tbz2", ".txz", ".xz", ".zst"}

// unpackLone unpacks files if they are one archive. Beside other files an archive is a helper, such as Spark's py_files.
func unpackLone(files Files, limits Limits) (Files, error) {
	if len(files) != 1 {
		return files, nil
	}
	c := newCollector(limits.unpacked(), "max_unpacked_size")
	for name, content := range files {
		var err error
		switch lower := strings.ToLower(name); {
		case bytes.HasPrefix(content, []byte("PK\x03\x04")) || strings.HasSuffix(lower, ".zip"):
			err = c.addZip(content)
		case bytes.HasPrefix(content, []byte("\x1f\x8b")):
			err = c.addGzip(content)
		case strings.HasSuffix(lower, ".tar") || strings.HasSuffix(lower, ".tar.gz") || strings.HasSuffix(lower, ".tgz"):
			err = c.addTar(bytes.NewReader(content))
		case slices.Contains(otherArchives, path.Ext(lower)):
			return nil, invalid("%q is a kind of archive that cannot be read: make a zip, tar or tar.gz", name)
		default:
			return files, nil
		}
		if err != nil {
			return nil, asRefusal(err, "the archive "+name)
		}
	}
	files, err := c.finish()
	return withoutWrapper(files), err
}

func (c *collector) addZip(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		const encrypted = 1
		switch {
		case entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`):
		case entry.Flags&encrypted != 0:
			err = invalid("%q is encrypted: make the archive without a password", entry.Name)
		case entry.Method != zip.Store && entry.Method != zip.Deflate:
			err = invalid("%q has a compression that cannot be read: make the zip with Deflate", entry.Name)
		case !entry.Mode().IsRegular():
			err = refuseSpecial(entry.Name, entry.Mode())
		case entry.UncompressedSize64 > uint64(c.left): // Refused by its header, before any work.
			err = c.spend(-1)
		default:
			var file io.ReadCloser
			file, err = entry.Open()
			if err == nil {
				err = errors.Join(c.add(entry.Name, file), file.Close())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) addGzip(content []byte) error {
	stream, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return err
	}
	// Headers and padding are no part of any file, so the stream has a bound of its own.
	bounded := &io.LimitedReader{R: stream, N: c.limit + maxFiles*4096}
	err = c.addTar(bounded)
	if err == nil {
		_, err = io.Copy(io.Discard, bounded) // The checksum comes last.
	}
	if bounded.N == 0 {
		return c.spend(-1)
	}
	return err
}

func (c *collector) addTar(stream io.Reader) error {
	archive := tar.NewReader(stream)
	for {
		entry, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case entry.Typeflag == tar.TypeDir || entry.Typeflag == tar.TypeXGlobalHeader: // git archive writes the latter.
		case entry.Typeflag == tar.TypeLink:
			err = refuseSpecial(entry.Name, fs.ModeSymlink)
		case !entry.FileInfo().Mode().IsRegular():
			err = refuseSpecial(entry.Name, entry.FileInfo().Mode())
		case entry.Size > c.left:
			err = c.spend(entry.Size)
		default:
			err = c.add(entry.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

// refuseSpecial refuses an entry that is not a file, unless it is litter, such as the links in a virtual environment.
func refuseSpecial(name string, mode fs.FileMode) error {
	if _, keep, err := cleanPath(name); !keep {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		return invalid("%q is a link: put the file itself in the archive, as tar does with -h --hard-dereference", name)
	}
	return invalid("%q is neither a file nor a folder: leave it out of the archive", name)
}

// withoutWrapper drops the one folder that holds everything when someone has archived the DAG folder itself. A Python
// package stays, because its name is part of its imports.
func withoutWrapper(files Files) Files {
	unwrapped, wrapper := Files{}, ""
	for name, content := range files {
		top, rest, nested := strings.Cut(name, "/")
		if !nested || rest == "__init__.py" || wrapper != "" && top != wrapper {
			return files
		}
		unwrapped[rest], wrapper = content, top
	}
	return unwrapped
}
