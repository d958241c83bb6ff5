// Package backup copies the SQLite database of a running server into a tar.gz archive, and restores one. The archive
// holds no secret key, so the connections and variables in it stay encrypted.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/baram-dev/baram/models"
)

// Snapshot is a copy of each of models.SQLiteFiles, in that order. Close frees its disk space.
type Snapshot []*os.File

// Take copies the database while the server goes on writing to it.
func Take(ctx context.Context, store *models.Store) (Snapshot, error) {
	var snapshot Snapshot
	for _, name := range models.SQLiteFiles() {
		file, err := store.Snapshot(ctx, name)
		if err != nil {
			return nil, errors.Join(err, snapshot.Close())
		}
		snapshot = append(snapshot, file)
	}
	return snapshot, nil
}

// Close discards the copies.
func (s Snapshot) Close() (err error) {
	for _, file := range s {
		err = errors.Join(err, file.Close())
	}
	return err
}

// Archive writes the snapshot as a tar.gz.
func (s Snapshot) Archive(w io.Writer) error {
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	archive := tar.NewWriter(packed)
	for i, name := range models.SQLiteFiles() {
		info, err := s[i].Stat()
		if err != nil {
			return err
		}
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: 0o600, ModTime: info.ModTime()}); err != nil {
			return err
		}
		if _, err := io.Copy(archive, s[i]); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), packed.Close())
}

// Save writes an archive to a file, which is replaced only once the archive has proved whole.
func Save(archive io.Reader, path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	err = unpack(io.TeeReader(archive, draft), func(string, io.Reader) error { return nil })
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Restore unpacks an archive into a data folder that has no database. A bad archive leaves none there.
func Restore(ctx context.Context, archive io.Reader, dataDir string) error {
	names := models.SQLiteFiles()
	for _, name := range names {
		// SQLite would replay a stray write-ahead log into the restored file.
		for _, file := range []string{name, name + "-wal"} {
			if _, err := os.Lstat(filepath.Join(dataDir, file)); err == nil {
				return fmt.Errorf("%s already has %s; stop its server and move the folder away, or restore into another", dataDir, file)
			}
		}
	}
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return err
	}
	drafts, err := os.MkdirTemp(dataDir, ".restore-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	writeDraft := func(name string, content io.Reader) error { return write(filepath.Join(drafts, name), content) }
	if err := unpack(archive, writeDraft); err != nil {
		return err
	}
	// This refuses the backup of a newer Baram, and migrates that of an older one.
	store, err := models.Open(ctx, "", drafts)
	if err != nil {
		return err
	}
	if err := store.Close(); err != nil {
		return err
	}
	for _, name := range slices.Backward(names) { // The main file makes it a database, so it comes last.
		if err := os.Rename(filepath.Join(drafts, name), filepath.Join(dataDir, name)); err != nil {
			return err
		}
	}
	return nil
}

func write(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// unpack hands each file of an archive to take, and fails unless the archive is a whole backup.
func unpack(r io.Reader, take func(name string, content io.Reader) error) error {
	bad := func(cause error) error { return fmt.Errorf("this is not a whole backup of Baram: %w", cause) }
	packed, err := gzip.NewReader(r)
	if err != nil {
		return bad(err)
	}
	archive := tar.NewReader(packed)
	for _, name := range models.SQLiteFiles() {
		header, err := archive.Next()
		if err != nil {
			return bad(err)
		}
		if header.Name != name {
			return bad(fmt.Errorf("it has %.100q in place of %s", header.Name, name))
		}
		if err := take(name, archive); err != nil {
			if _, ofDisk := errors.AsType[*os.PathError](err); ofDisk {
				return err
			}
			return bad(err)
		}
	}
	if _, err := io.Copy(io.Discard, packed); err != nil { // The checksum is at the very end.
		return bad(err)
	}
	return nil
}
