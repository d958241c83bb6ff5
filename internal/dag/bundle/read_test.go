package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/refusal"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func names(files Files) string { return strings.Join(slices.Sorted(maps.Keys(files)), " ") }

func wantFiles(t *testing.T, files Files, err error, want string) {
	t.Helper()
	if err != nil || names(files) != want {
		t.Errorf("got %q, %v; want %q", names(files), err, want)
	}
}

func wantRefusal(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v; want %v, with %q", err, kind, text)
	}
}

// item is an entry of an archive or a part of a form.
type item struct {
	name, content string
	mode          fs.FileMode
}

func named(names ...string) (items []item) {
	for _, name := range names {
		items = append(items, item{name: name, content: "of " + name})
	}
	return items
}

func zipOf(t testing.TB, items ...item) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, item := range items {
		header := &zip.FileHeader{Name: item.name, Method: zip.Deflate}
		if len(item.content) < 100 {
			header.Method = zip.Store
		}
		header.SetMode(item.mode | 0o644)
		w, err := archive.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(w, item.content)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func tarOf(t testing.TB, items ...item) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, item := range items {
		header := &tar.Header{Name: item.name, Mode: 0o644, Size: int64(len(item.content))}
		if item.mode != 0 {
			header.Typeflag = map[fs.FileMode]byte{fs.ModeSymlink: tar.TypeSymlink, fs.ModeDir: tar.TypeDir, fs.ModeNamedPipe: tar.TypeFifo}[item.mode]
			header.Linkname, header.Size, item.content = item.content, 0, ""
		}
		must(t, archive.WriteHeader(header))
		_, err := io.WriteString(archive, item.content)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func gzipOf(t testing.TB, content string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, err := io.WriteString(w, content)
	must(t, err, w.Close())
	return out.String()
}

func readForm(t testing.TB, limits Limits, items ...item) (Files, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, item := range items {
		w, err := form.CreateFormFile("file", item.name)
		must(t, err)
		_, err = io.WriteString(w, item.content)
		must(t, err)
	}
	must(t, form.Close())
	return ReadMultipart(multipart.NewReader(&body, form.Boundary()), limits)
}

// eachArchive runs test with a function that sends items as one archive of each kind.
func eachArchive(t *testing.T, test func(t *testing.T, read func(Limits, ...item) (Files, error))) {
	for name, pack := range map[string]func(testing.TB, ...item) string{
		"dags.zip": zipOf, "dags.tar": tarOf,
		"dags.tar.gz": func(t testing.TB, items ...item) string { return gzipOf(t, tarOf(t, items...)) },
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(limits Limits, items ...item) (Files, error) {
				return readForm(t, limits, item{name: name, content: pack(t, items...)})
			})
		})
	}
}

func TestAFormKeepsFoldersAndDropsLitter(t *testing.T) {
	files, err := readForm(t, Limits{}, named("./a.yaml", "sql/서울 1.sql", `win\b.sql`, ".DS_Store", "lib/__pycache__/x.pyc", ".baram/lock", "deps.zip")...)
	wantFiles(t, files, err, "a.yaml deps.zip sql/서울 1.sql win/b.sql")
	if got := string(files["sql/서울 1.sql"]); got != "of sql/서울 1.sql" {
		t.Errorf("content %q", got)
	}
}

func TestBadForms(t *testing.T) {
	part := func(disposition string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\nx\r\n"
	}
	for body, want := range map[string]string{
		"--b--\r\n":                            "has no files",
		part(`name="bundle"`) + "--b--\r\n":    `a part named "bundle"`,
		part(`name="file"`) + "--b--\r\n":      "with the @",
		part(`name="file"; filename="a.yaml"`): "cut short",
		"no parts at all":                      "cut short",
	} {
		_, err := ReadMultipart(multipart.NewReader(strings.NewReader(body), "b"), Limits{})
		wantRefusal(t, err, refusal.ErrInvalid, want)
	}
}

func TestNoPathLeavesTheUpload(t *testing.T) {
	test := func(t *testing.T, read func(Limits, ...item) (Files, error)) {
		for name, want := range map[string]string{
			"../x": "leads out", "a/../../x": "leads out", "/x": "leads out", `..\x`: "leads out", `C:\x`: "leads out",
			`\\host\x`: "leads out", "..": "leads out", ".git/../../x": "leads out", "caf\xe9": "not printable",
			strings.Repeat("n", 256): "too long", strings.Repeat("n/", 300) + "x": "too long",
			"./ok": "two files are named", "ok/x": "both a file and a folder",
		} {
			_, err := read(Limits{}, named("ok", name)...)
			wantRefusal(t, err, refusal.ErrInvalid, want)
		}
	}
	eachArchive(t, test)
	test(t, func(limits Limits, items ...item) (Files, error) { return readForm(t, limits, items...) })
}

func TestArchivesHoldOnlyFiles(t *testing.T) {
	eachArchive(t, func(t *testing.T, read func(Limits, ...item) (Files, error)) {
		_, err := read(Limits{}, item{"out", "..", fs.ModeSymlink}, item{name: "out/x"})
		wantRefusal(t, err, refusal.ErrInvalid, `"out" is a link`)
		_, err = read(Limits{}, item{"pipe", "", fs.ModeNamedPipe})
		wantRefusal(t, err, refusal.ErrInvalid, "neither a file nor a folder")
		files, err := read(Limits{}, item{".venv/bin/python", "python3", fs.ModeSymlink}, item{"sql/", "", fs.ModeDir}, item{name: "a.yaml"})
		wantFiles(t, files, err, "a.yaml")
	})
}

func TestTheFolderAroundEverythingIsDropped(t *testing.T) {
	eachArchive(t, func(t *testing.T, read func(Limits, ...item) (Files, error)) {
		for want, items := range map[string][]item{
			"a.yaml sql/b.sql":         named("dags/a.yaml", "dags/sql/b.sql", "__MACOSX/dags/._a.yaml"),
			"pkg/__init__.py pkg/d.py": named("pkg/__init__.py", "pkg/d.py"),
			"dags/a.py plugins/b.py":   named("./dags/a.py", "./plugins/b.py"),
		} {
			files, err := read(Limits{}, items...)
			wantFiles(t, files, err, want)
		}
	})
}

func TestDamagedArchives(t *testing.T) {
	items := named("a.yaml", "b.sql")
	zipped, packed := zipOf(t, items...), gzipOf(t, tarOf(t, items...))
	for _, archive := range []item{
		{name: "cut.zip", content: zipped[:len(zipped)/2]},
		{name: "flipped.zip", content: strings.Replace(zipped, "of b.sql", "of B.sql", 1)},
		{name: "empty.zip"},
		{name: "cut.tgz", content: packed[:len(packed)-4]},
		{name: "cut.tar", content: tarOf(t, items...)[:515]},
		{name: "text.gz", content: gzipOf(t, "dag_id: a")},
	} {
		_, err := readForm(t, Limits{}, archive)
		wantRefusal(t, err, refusal.ErrInvalid, "the archive "+archive.name+" is damaged")
	}
}

func TestOtherCompressionsAreNamed(t *testing.T) {
	_, err := readForm(t, Limits{}, item{name: "dags.tar.XZ", content: "\xfd7zXZ\x00"})
	wantRefusal(t, err, refusal.ErrInvalid, "make a zip, tar or tar.gz")

	const deflate64 = 9 // Windows picks it for large archives.
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	_, err = archive.CreateRaw(&zip.FileHeader{Name: "a.yaml", Method: deflate64})
	err = errors.Join(err, archive.Close())
	if err != nil {
		t.Fatal(err)
	}
	_, err = readForm(t, Limits{}, item{name: "dags.zip", content: zipped.String()})
	wantRefusal(t, err, refusal.ErrInvalid, "make the zip with Deflate")
}

func TestSizesJustUnderAndOver(t *testing.T) {
	halves := func(total int) []item {
		return []item{{name: "a", content: strings.Repeat("a", 500)}, {name: "b", content: strings.Repeat("b", total-500)}}
	}
	files, err := readForm(t, Limits{Upload: 1000}, halves(1000)...)
	wantFiles(t, files, err, "a b")
	_, err = readForm(t, Limits{Upload: 1000}, halves(1001)...)
	wantRefusal(t, err, refusal.ErrTooLarge, "more than 1000 bytes: leave out those that no task needs, or raise the setting max_upload_size")
	eachArchive(t, func(t *testing.T, read func(Limits, ...item) (Files, error)) {
		files, err := read(Limits{Unpacked: 1000}, halves(1000)...)
		wantFiles(t, files, err, "a b")
		_, err = read(Limits{Unpacked: 1000}, halves(1001)...)
		wantRefusal(t, err, refusal.ErrTooLarge, "max_unpacked_size")
	})
}

func TestTheNumberOfFiles(t *testing.T) {
	items := make([]item, maxFiles+1)
	for i := range items {
		items[i].name = fmt.Sprint(i)
	}
	eachArchive(t, func(t *testing.T, read func(Limits, ...item) (Files, error)) {
		if files, err := read(Limits{}, items[:maxFiles]...); err != nil || len(files) != maxFiles {
			t.Errorf("%d files, %v", len(files), err)
		}
		_, err := read(Limits{}, items...)
		wantRefusal(t, err, refusal.ErrTooLarge, "more than 20000 files")
	})
}

func TestBombsAreRefusedWithoutBeingUnpacked(t *testing.T) {
	// Streams of gzip may follow one another, so each of these is 10 GiB.
	zeros := strings.Repeat(gzipOf(t, string(make([]byte, 16<<20))), 640)
	var header bytes.Buffer
	must(t, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "zeros", Size: 10 << 30}))
	for name, content := range map[string]string{
		"file.tgz":    gzipOf(t, header.String()) + zeros,
		"padding.tgz": gzipOf(t, tarOf(t, named("a")...)) + zeros,
		"file.zip":    zipOf(t, item{name: "zeros", content: string(make([]byte, 16<<20))}),
	} {
		files := Files{name: []byte(content)}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := unpackLone(files, Limits{Unpacked: 8 << 20})
		runtime.ReadMemStats(&after)
		wantRefusal(t, err, refusal.ErrTooLarge, "more than 8 MiB")
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 {
			t.Errorf("%s took %d bytes to refuse", name, spent)
		}
	}
}

func TestReadingAFolder(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"dags/a.yaml", "dags/sql/b.sql", "dags/.git/HEAD", "dags/env/pyvenv.cfg", "dags/env/lib.py", "shared/c.py"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700), os.WriteFile(filepath.Join(root, name), []byte("12345"), 0o600))
	}
	folder := filepath.Join(root, "dags")
	for name, target := range map[string]string{"common": "../shared", "sql/loop": "..", "dangling": "nowhere"} {
		must(t, os.Symlink(target, filepath.Join(folder, name)))
	}
	files, err := ReadPath(folder, Limits{Unpacked: 15})
	wantFiles(t, files, err, "a.yaml common/c.py sql/b.sql")
	_, err = ReadPath(folder, Limits{Unpacked: 14})
	wantRefusal(t, err, refusal.ErrTooLarge, "max_unpacked_size")
	files, err = ReadPath(filepath.Join(folder, "sql/b.sql"), Limits{})
	wantFiles(t, files, err, "b.sql")

	listing, err := List(folder, filepath.Join(folder, "sql"))
	must(t, err)
	files, _, err = listing.Read(Limits{})
	wantFiles(t, files, err, "a.yaml common/c.py")
}

// An archive is refused, or gives files that stay in their folder and within the limit.
func FuzzArchive(f *testing.F) {
	items := append(named("dags/a.yaml", "dags/sql/"+strings.Repeat("b", 120)), item{".venv/x", "y", fs.ModeSymlink})
	for _, seed := range []string{zipOf(f, items...), tarOf(f, items...), gzipOf(f, tarOf(f, items...)), tarOf(f, named("a/../../x")...)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		files, err := unpackLone(Files{"any.tar": content}, Limits{Unpacked: 4096})
		if _, refusal := errors.AsType[*refusal.Error](err); err != nil && !refusal {
			t.Fatalf("not a refusal: %v", err)
		}
		size := 0
		for name, content := range files {
			size += len(content)
			if !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`) || size > 4096 {
				t.Fatalf("%q, with %d bytes so far", name, size)
			}
		}
	})
}
