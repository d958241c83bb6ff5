package baram

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"slices"

	"github.com/baram-dev/baram/api"
)

// Upload sends DAG files and their helpers, by relative path, or one archive. It is all or nothing: a refusal is an
// *Error whose Findings list every problem.
func (c *Client) Upload(ctx context.Context, files map[string][]byte, params *api.UploadDagsParams) (*api.UploadResult, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		part, _ := form.CreateFormFile("file", name) // Writing to a buffer does not fail.
		_, _ = part.Write(files[name])
	}
	_ = form.Close()
	return c.UploadDags(ctx, params, form.FormDataContentType(), &body)
}

// Download returns the files of a version as a tar.gz that has proved whole. Uploading it makes the same version on another server.
func (c *Client) Download(ctx context.Context, dagID string, version int) ([]byte, error) {
	response, err := c.DownloadDagVersion(ctx, dagID, version)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var archive bytes.Buffer
	content, err := gzip.NewReader(io.TeeReader(response.Body, &archive))
	if err == nil {
		_, err = io.Copy(io.Discard, content) //nolint:gosec // Nothing is kept. Reading to the end checks the length and the checksum.
	}
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut short: %w", err)
	}
	return archive.Bytes(), nil
}
