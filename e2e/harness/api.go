package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

var client = &http.Client{Timeout: 2 * Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: Patience}}

const metricsPath = "/metrics"

// Object is a JSON object.
type Object map[string]any

// String returns a member that is a string, or "".
func (o Object) String(key string) string {
	text, _ := o[key].(string)
	return text
}

// Int returns a member that is a number, or 0.
func (o Object) Int(key string) int {
	number, _ := o[key].(float64)
	return int(number)
}

// List returns a member that is a list of objects.
func (o Object) List(key string) []Object {
	items, _ := o[key].([]any)
	objects := make([]Object, len(items))
	for i, item := range items {
		objects[i], _ = item.(map[string]any)
	}
	return objects
}

// Response is an answer of the API. Object is nil unless the body is a JSON object.
type Response struct {
	Status int
	Header http.Header
	Body   string
	Object
}

// Try sends a request as admin to a path under /api/v1. The body is nil, a string or bytes to send as they are, or a
// value to send as JSON. headers are names and values in turn.
func (s *Server) Try(method, path string, body any, headers ...string) (Response, error) {
	if path != metricsPath {
		path = "/api/v1" + path
	}
	return s.TryAtRoot(method, path, body, headers...)
}

// TryAtRoot is Try for a path from the root of the server.
func (s *Server) TryAtRoot(method, path string, body any, headers ...string) (Response, error) {
	var content []byte
	switch body := body.(type) {
	case nil:
	case string:
		content = []byte(body)
	case []byte:
		content = body
	default:
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(content))
	if err != nil {
		return Response{}, err
	}
	request.SetBasicAuth("admin", Password)
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	answer, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer answer.Body.Close()
	content, err = io.ReadAll(answer.Body)
	response := Response{Status: answer.StatusCode, Header: answer.Header, Body: string(content)}
	_ = json.Unmarshal(content, &response.Object)
	return response, err
}

// Do is Try for a request that must get an answer.
func (s *Server) Do(method, path string, body any, headers ...string) Response {
	s.t.Helper()
	response, err := s.Try(method, path, body, headers...)
	if err != nil {
		s.t.Fatalf("%s %s: %v", method, path, err)
	}
	return response
}

// Must is Do for a request that must succeed.
func (s *Server) Must(method, path string, body any, headers ...string) Response {
	s.t.Helper()
	response := s.Do(method, path, body, headers...)
	if response.Status >= 300 {
		s.t.Fatalf("%s %s: %d %s", method, path, response.Status, response.Body)
	}
	return response
}

// Get is Must for a GET.
func (s *Server) Get(path string) Response {
	s.t.Helper()
	return s.Must(http.MethodGet, path, nil)
}

// Form returns the body and content type of an upload of files, by relative path.
func Form(files map[string]string) (body []byte, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		part, _ := form.CreateFormFile("file", name) // A buffer takes every write.
		_, _ = io.WriteString(part, files[name])
	}
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

// TryUpload posts files, by relative path. The query may be empty.
func (s *Server) TryUpload(query string, files map[string]string) Response {
	s.t.Helper()
	body, contentType := Form(files)
	return s.Do(http.MethodPost, "/dags?"+query, body, "Content-Type", contentType)
}

// Upload uploads YAML documents, which must be accepted.
func (s *Server) Upload(documents ...string) {
	s.t.Helper()
	files := map[string]string{}
	for i, document := range documents {
		files[fmt.Sprintf("dag%d.yaml", i)] = document
	}
	if response := s.TryUpload("", files); response.Status != http.StatusOK {
		s.t.Fatalf("upload: %d %s", response.Status, response.Body)
	}
}

// Run is a DAG run.
type Run struct {
	server *Server
	ID     string
	// Path is its path under /api/v1.
	Path string
}

// Run names a run.
func (s *Server) Run(dagID, runID string) Run {
	return Run{server: s, ID: runID, Path: "/dags/" + dagID + "/dagRuns/" + url.PathEscape(runID)}
}

// Trigger starts a run. The body may be nil.
func (s *Server) Trigger(dagID string, body any) Run {
	s.t.Helper()
	return s.Run(dagID, s.Must(http.MethodPost, "/dags/"+dagID+"/dagRuns", body).String("dag_run_id"))
}

// Wait returns the state in which the run ends.
func (r Run) Wait() string {
	r.server.t.Helper()
	return r.server.Get(fmt.Sprintf("%s/wait?timeout=%.0f", r.Path, Patience.Seconds())).String("state")
}

// Expect waits for the run's end, and fails the test, showing the tasks' logs, unless it is in the state.
func (r Run) Expect(state string) {
	r.server.t.Helper()
	got := r.Wait()
	if got == state {
		return
	}
	var report strings.Builder
	for _, task := range r.Tasks() {
		fmt.Fprintf(&report, "%s[%d]: %v\n", task["task_id"], task.Int("map_index"), task["state"])
		if try := task.Int("try_number"); try > 0 && task["state"] != "success" {
			path := fmt.Sprintf("%s/taskInstances/%s/logs/%d?map_index=%d", r.Path, task["task_id"], try, task.Int("map_index"))
			report.WriteString(r.server.Do(http.MethodGet, path, nil, "Accept", "text/plain").Body)
		}
	}
	r.server.t.Fatalf("run %s is %s, not %s\n%s", r.Path, got, state, &report)
}

// Tasks returns the run's first 1,000 task instances.
func (r Run) Tasks() []Object {
	r.server.t.Helper()
	return r.server.Get(r.Path + "/taskInstances?limit=1000").List("task_instances")
}

// Task returns a task instance.
func (r Run) Task(taskID string) Object {
	r.server.t.Helper()
	return r.server.Get(r.Path + "/taskInstances/" + taskID).Object
}

// Await waits until a task is in a state.
func (r Run) Await(taskID, state string) {
	r.server.t.Helper()
	Eventually(r.server.t, taskID+" to be "+state, func() bool { return r.Task(taskID)["state"] == state })
}

// Log returns the log of a try.
func (r Run) Log(taskID string, try int) string {
	r.server.t.Helper()
	return r.server.Must(http.MethodGet, fmt.Sprintf("%s/taskInstances/%s/logs/%d", r.Path, taskID, try), nil, "Accept", "text/plain").Body
}

// Result returns a task's return value.
func (r Run) Result(taskID string) any {
	r.server.t.Helper()
	return r.server.Get(r.Path + "/taskInstances/" + taskID + "/xcomEntries/return_value?stringify=false").Object["value"]
}

// Eventually waits until something that no event announces has happened.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
