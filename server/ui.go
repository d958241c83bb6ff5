package server

import (
	"bytes"
	"compress/gzip"
	"html"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
)

// uiPolicy allows the UI its own files and API, and nothing inline. No string can become markup or script.
const uiPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; " +
	"connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// uiRoutes are the addresses of the UI's pages, as in web/src/shell/sections.ts. All get the same document.
var uiRoutes = []string{
	"/", "/dags/*", "/runs", "/datasets", "/connections", "/variables", "/pools", "/workers", "/webhooks", "/users", "/tokens", "/audit",
}

// routeUI adds the web UI or, to a binary that lacks it, a page that says how to add it.
func (s *Server) routeUI() {
	methods, page := []string{http.MethodGet, http.MethodHead}, s.html("index.html")
	if s.cfg.UI != nil {
		if index, err := fs.ReadFile(s.cfg.UI, "index.html"); err == nil {
			page = uiPage(index, s.cfg.PathPrefix)
			assets, _ := fs.Glob(s.cfg.UI, "assets/*") // Only a malformed pattern is refused.
			for _, name := range assets {
				s.router.Match(methods, "/"+name, uiAsset(s.cfg.UI, name))
			}
		}
	}
	for _, route := range uiRoutes {
		s.router.Match(methods, route, page)
	}
	for _, route := range airflowRoutes {
		s.router.Match(methods, route, s.redirectToGrid)
	}
}

// airflowRoutes are the addresses that Airflow 3 writes for a run and for a task instance, as in ti.log_url.
var airflowRoutes = []string{
	"/dags/:dag_id/runs/:dag_run_id",
	"/dags/:dag_id/runs/:dag_run_id/tasks/:task_id",
	"/dags/:dag_id/runs/:dag_run_id/tasks/:task_id/mapped/:map_index",
}

func (s *Server) redirectToGrid(c echo.Context) error {
	query := c.QueryParams()
	for _, name := range c.ParamNames() {
		value := c.Param(name)
		if c.Request().URL.RawPath != "" { // The router has then matched the path as it was sent.
			value, _ = url.PathUnescape(value) // The request has been parsed already.
		}
		query.Set(name, value)
	}
	dagID := query.Get("dag_id")
	query.Del("dag_id")
	return c.Redirect(http.StatusFound, s.cfg.PathPrefix+"/dags/"+url.PathEscape(dagID)+"/grid?"+query.Encode())
}

func uiPage(index []byte, prefix string) echo.HandlerFunc {
	page := bytes.Replace(index, []byte(`<base href="/"`), []byte(`<base href="`+html.EscapeString(prefix)+`/"`), 1)
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", uiPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		return c.HTMLBlob(http.StatusOK, page)
	}
}

func uiAsset(files fs.FS, name string) echo.HandlerFunc {
	packed := sync.OnceValues(func() ([]byte, error) {
		content, err := fs.ReadFile(files, name)
		var out bytes.Buffer
		packer := gzip.NewWriter(&out)
		_, _ = packer.Write(content) // A buffer takes everything.
		_ = packer.Close()
		return out.Bytes(), err
	})
	plain := echo.StaticFileHandler(name, files)
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Cache-Control", "max-age=31536000, immutable") // The name holds a hash of the content.
		header.Set("Vary", "Accept-Encoding")
		if !strings.Contains(c.Request().Header.Get("Accept-Encoding"), "gzip") {
			return plain(c)
		}
		content, err := packed()
		if err != nil {
			return err
		}
		header.Set("Content-Encoding", "gzip")
		return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
	}
}
