package v1

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/baram-dev/baram/server"
)

// deploy uploads a YAML document, less its dag_id. Tabs at the start of a line are the test's own indentation.
func (h *harness) deploy(dagID, document string) {
	h.t.Helper()
	h.putYAML(dagID, "dag_id: "+dagID+"\n"+strings.ReplaceAll(document, "\t", "")).want(200)
}

const oneEmptyTask = "tasks: [{task_id: only, operator: empty}]"

// start triggers a run whose logical date is a day of January 2026, and returns the run's path.
func (h *harness) start(dagID, runID string, day int) string {
	h.t.Helper()
	h.post("/dags/"+dagID+"/dagRuns", fmt.Sprintf(`{"dag_run_id": %q, "logical_date": "2026-01-%02dT00:00:00Z"}`, runID, day)).want(200)
	return "/dags/" + dagID + "/dagRuns/" + url.PathEscape(runID)
}

// ends waits for a run to end in a state, and returns its path.
func (h *harness) ends(run, state string) string {
	h.t.Helper()
	h.get(run+"/wait").want(200).has("state", state)
	return run
}

// gate returns a shell command that waits until open is called.
func (h *harness) gate() (command string, open func()) {
	file := filepath.Join(h.t.TempDir(), "open")
	return fmt.Sprintf("until test -e %s; do sleep 0.02; done", file), func() {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			h.t.Fatal(err)
		}
	}
}

// lists takes pairs of a query and what the answer to it has at a path.
func (h *harness) lists(list, path string, pairs ...string) {
	h.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		h.get(list+"?"+pairs[i]).want(200).has(path, pairs[i+1])
	}
}

// sent is a server-sent event, whose data can be checked as a reply.
type sent struct {
	reply
	id, name string
}

// listen opens a stream, and returns a function that reads its next event. At the stream's end that has no name.
func (h *harness) listen(path string) (next func() sent) {
	h.t.Helper()
	response := h.open("GET", apiRoot+path, "")
	h.t.Cleanup(func() { response.Body.Close() })
	if kind := response.Header.Get("Content-Type"); kind != "text/event-stream" {
		h.t.Fatalf("%s answers %d with %s", path, response.StatusCode, kind)
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 16<<20)
	return func() sent {
		event := sent{reply: reply{t: h.t, call: path}}
		for lines.Scan() && (lines.Text() != "" || event.name == "") {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				event.id = value
			case "event":
				event.name = value
			case "data":
				event.body = value
			}
		}
		return event
	}
}

// everyOrder asks for a list in each order that it says it has, in both directions.
func (h *harness) everyOrder(list string) {
	h.t.Helper()
	_, names, _ := strings.Cut(h.get(list+"?order_by=none").want(400, "choose one of").at("detail"), "choose one of ")
	total := h.get(list).at("total_entries")
	for _, name := range server.CommaList(names) {
		h.lists(list, "total_entries", "order_by="+name, total, "order_by=-"+name, total)
	}
}

// whileWaiting acts once a wait on the run is under way, and returns the answer to the wait.
func (h *harness) whileWaiting(run string, act func()) reply {
	answer := make(chan reply, 1)
	go func() {
		defer close(answer)
		answer <- h.get(run + "/wait?timeout=3600")
	}()
	for watching := 0; watching == 0 && len(answer) == 0; time.Sleep(time.Millisecond) {
		watching = h.cfg.Hub.Watched()
	}
	act()
	return <-answer
}
