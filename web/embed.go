// Package web holds the built web UI, which `make build` writes to dist/app.
package web

import (
	"embed"
	"io/fs"
)

// The folder always has one hidden file, so that this compiles before the UI is built.
//
//go:embed all:dist
var dist embed.FS

// Files returns the UI, with index.html at its root. It is empty if the UI was not built before the binary.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist/app") // Only a malformed name is refused.
	return files
}
