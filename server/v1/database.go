package v1

import (
	"context"
	"net/http"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/backup"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/retention"
)

// clockSlack is how far ahead a client's "now" may be.
const clockSlack = time.Minute

// CleanDatabase deletes old history.
func (s *Server) CleanDatabase(ctx context.Context, r api.CleanDatabaseRequestObject) (api.CleanDatabaseResponseObject, error) {
	before, dryRun := *r.Body.CleanBeforeTimestamp.Std(), conv.Val(r.Body.DryRun)
	if ahead := time.Until(before); ahead > clockSlack {
		return nil, server.Refuse(http.StatusBadRequest, "clean_before_timestamp is in the future; check its year and its offset")
	} else if ahead > 0 {
		before = time.Now()
	}
	// The entry comes first, since a clean that is cut off has still deleted. It is newer than all that the clean takes.
	if !dryRun {
		if err := s.recordAudit(ctx); err != nil {
			return nil, err
		}
	}
	tables := conv.Each(conv.Val(r.Body.Tables), func(table api.CleanTable) retention.Table { return retention.Table(table) })
	counts, err := s.cfg.Cleaner.Clean(ctx, before, dryRun, tables...)
	return api.CleanDatabase200JSONResponse{Tables: conv.Each(counts, func(count retention.Count) api.CleanCount {
		return api.CleanCount{Table: api.CleanTable(count.Table), Deleted: count.Deleted}
	})}, err
}

// BackupDatabase sends a copy of the SQLite database.
func (s *Server) BackupDatabase(ctx context.Context, _ api.BackupDatabaseRequestObject) (api.BackupDatabaseResponseObject, error) {
	snapshot, err := backup.Take(ctx, s.cfg.Store)
	if err != nil {
		return nil, err
	}
	if err := s.recordAudit(ctx); err != nil {
		_ = snapshot.Close()
		return nil, err
	}
	return backupResponse{snapshot}, nil
}

type backupResponse struct{ backup.Snapshot }

func (b backupResponse) VisitBackupDatabaseResponse(w http.ResponseWriter) error {
	defer b.Close()
	w.Header().Set("Content-Type", "application/gzip")
	w.Header().Set("Content-Disposition", `attachment; filename="baram-`+models.Now().Format("20060102T150405Z")+`.tar.gz"`)
	return b.Archive(w)
}

// recordAudit commits the entry of a request that has no one transaction to go with.
func (s *Server) recordAudit(ctx context.Context) error {
	return s.cfg.Store.Write(ctx, func(*gorm.DB) error { return nil })
}
