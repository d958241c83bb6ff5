package baram

import (
	"bytes"
	"context"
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
