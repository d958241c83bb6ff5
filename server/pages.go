package server

import (
	"bytes"
	"compress/gzip"
	"embed"
	"html/template"
	"mime"
	"net/http"
	"path"
	"strconv"
	"sync"

	"github.com/labstack/echo/v4"
	swagger "github.com/swaggest/swgui/v5/static"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/dag/spec"
)

//go:embed pages
var pageFiles embed.FS

var pages = template.Must(template.ParseFS(pageFiles, "pages/*.html"))

var documentSchema = sync.OnceValue(spec.JSONSchema)

// pagePolicy has the browser enforce that the pages load nothing from another host.
const pagePolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"

// routePages adds what lies outside the API. None of it needs credentials.
func (s *Server) routePages() {
	for route, handler := range map[string]echo.HandlerFunc{
		"/docs":            s.html("docs.html"),
		"/docs/":           s.html("docs.html"),
		"/docs/docs.js":    echo.StaticFileHandler("pages/docs.js", pageFiles),
		"/docs/:file":      swaggerFile,
		"/openapi.yaml":    s.contract,
		"/dag.schema.json": func(c echo.Context) error { return c.JSONBlob(http.StatusOK, documentSchema()) },
		"/healthz":         s.alive,
		"/readyz":          s.ready,
	} {
		s.router.Match([]string{http.MethodGet, http.MethodHead}, route, handler)
	}
}

func (s *Server) html(name string) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("Content-Security-Policy", pagePolicy)
		c.Response().Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
		return pages.ExecuteTemplate(c.Response(), name, map[string]string{"Prefix": s.cfg.PathPrefix, "Version": s.cfg.Version})
	}
}

func (s *Server) contract(c echo.Context) error {
	spec := api.Spec
	if s.cfg.PathPrefix != "" {
		spec = bytes.Replace(spec, []byte("url: "+apiRoot), []byte("url: "+strconv.Quote(s.cfg.PathPrefix+apiRoot)), 1)
	}
	return c.Blob(http.StatusOK, MediaYAML, spec)
}

func swaggerFile(c echo.Context) error {
	name := c.Param("file")
	packed, err := swagger.FS.ReadFile(name + ".gz")
	if err != nil {
		return echo.ErrNotFound
	}
	content, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Cache-Control", "max-age=86400")
	return c.Stream(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
}
