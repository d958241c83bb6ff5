package models

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// Blob is content stored under its hash.
type Blob struct {
	Hash    string `gorm:"primaryKey"`
	Content []byte
	// StoredAt moves on whenever the content is stored again, which shields an upload in progress from retention.
	StoredAt time.Time
}

// File is one file of a fileset: the files that were uploaded together.
type File struct {
	Fileset string `gorm:"primaryKey"`
	Path    string `gorm:"primaryKey"`
	Hash    string
}

// FilesetHash is the name under which files, by relative path, are stored together.
func FilesetHash(files map[string][]byte) string {
	var listing []byte
	for _, path := range slices.Sorted(maps.Keys(files)) {
		listing = fmt.Appendf(listing, "%s %q\n", record.Hash(files[path]), path)
	}
	return record.Hash(listing)
}

// PutBlobs stores each content under its Hash. Nothing refers to them until the scheduler records a version.
func (s *Store) PutBlobs(ctx context.Context, contents ...[]byte) error {
	return s.Write(WithAudit(ctx, nil), func(tx *gorm.DB) error { return s.putBlobs(tx, contents) })
}

// PutFiles stores files, by relative path, and returns their FilesetHash.
func (s *Store) PutFiles(ctx context.Context, files map[string][]byte) (string, error) {
	fileset := FilesetHash(files)
	var rows []File
	for _, path := range slices.Sorted(maps.Keys(files)) {
		rows = append(rows, File{Fileset: fileset, Path: path, Hash: record.Hash(files[path])})
	}
	return fileset, s.Write(WithAudit(ctx, nil), func(tx *gorm.DB) error {
		if err := s.putBlobs(tx, slices.Collect(maps.Values(files))); err != nil || len(rows) == 0 {
			return err
		}
		return tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(rows, s.dialect.insertRows).Error
	})
}

func (s *Store) putBlobs(tx *gorm.DB, contents [][]byte) error {
	byHash := make(map[string][]byte, len(contents))
	for _, content := range contents {
		if err := s.CheckSize("a file or a compiled DAG", len(content)); err != nil {
			return err
		}
		byHash[record.Hash(content)] = content
	}
	refresh := clause.OnConflict{Columns: []clause.Column{{Name: "hash"}}, DoUpdates: clause.AssignmentColumns([]string{"stored_at"})}
	// In order, so that two uploads that share files cannot deadlock.
	for _, hash := range slices.Sorted(maps.Keys(byHash)) {
		// The copy turns nil, which would be stored as NULL, into an empty file.
		blob := Blob{Hash: hash, Content: append([]byte{}, byHash[hash]...), StoredAt: Now()}
		if err := tx.Clauses(refresh).Create(&blob).Error; err != nil {
			return err
		}
	}
	return nil
}

// FindBlob returns content by its hash, or ErrNotFound.
func FindBlob(db *gorm.DB, hash string) ([]byte, error) {
	blob, err := first[Blob](db.Where("hash = ?", hash), refusal.New(refusal.ErrNotFound, "no stored file has the hash %q", hash))
	return blob.Content, err
}

// FindFiles lists a fileset by path.
func FindFiles(db *gorm.DB, fileset string) ([]File, error) {
	var files []File
	err := db.Where("fileset = ?", fileset).Order("path").Find(&files).Error
	return files, err
}
