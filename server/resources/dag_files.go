package resources

import (
	"context"
	"encoding/base64"
	"net/http"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/uploads"
)

// What a caller may see of the files that DAGs come from, and do with them.

const hiddenFile = "Hidden, because the file also holds a DAG that this token does not reach."

// FileToken is the name under which a DAG's source is served.
func FileToken(dagID string) string { return base64.RawURLEncoding.EncodeToString([]byte(dagID)) }

// DAGOfFileToken returns the DAG that a file_token stands for, provided that the caller may use it.
func DAGOfFileToken(ctx context.Context, token string) (string, error) {
	dagID, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(dagID) == 0 || record.Text(string(dagID)) != string(dagID) {
		return "", server.Refuse(http.StatusNotFound, "no file has the token %.64q; take file_token from the DAG", token)
	}
	return string(dagID), server.CheckDAGs(ctx, string(dagID))
}

// Uploader describes the caller to package uploads.
func Uploader(ctx context.Context) uploads.Caller {
	permit := func(dagID string) error { return server.CheckDAGs(ctx, dagID) }
	return uploads.Caller{Name: server.CallerName(ctx), Permit: permit, Globs: server.DAGGlobs(ctx)}
}

// StackTrace returns the text of an import error, unless its file holds a DAG that is beyond the caller's reach.
func (s *Service) StackTrace(ctx context.Context, row models.ImportError) (string, error) {
	return unlessShared(ctx, row.Message, func() ([]string, error) {
		return models.DAGsOfFile(s.store.Read(ctx), row.Bundle, row.Filename)
	})
}

// ShownSource returns text from the sources of some versions, unless one of those holds a DAG that is beyond the caller's reach.
func (s *Service) ShownSource(ctx context.Context, text string, versions ...record.DAGVersion) (string, error) {
	hashes := conv.Each(versions, func(version record.DAGVersion) string { return version.Source })
	return unlessShared(ctx, text, func() ([]string, error) { return models.DAGsOfSources(s.store.Read(ctx), hashes) })
}

func unlessShared(ctx context.Context, text string, dagsOfFile func() ([]string, error)) (string, error) {
	if len(server.DAGGlobs(ctx)) == 0 {
		return text, nil
	}
	ids, err := dagsOfFile()
	if err != nil {
		return "", err
	}
	if server.CheckDAGs(ctx, ids...) != nil {
		text = hiddenFile
	}
	return text, nil
}
