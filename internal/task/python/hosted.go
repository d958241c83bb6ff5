package python

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// HostedCalls are the calls of Baram's own that a task or a callback on Airflow 3 may make.
func HostedCalls(session *tasksdk.Session) Calls {
	return Calls{
		"escape": func(ctx context.Context, c *Call) (any, error) {
			request := escapeRequest{Assignment: session.Assignment, OtherRuns: session.RunsRead()}
			if err := json.Unmarshal(c.Data, &request); err != nil {
				return nil, err
			}
			return request.answer(ctx, session.Source, session.DAG)
		},
	}
}

// HostedVariables passes the server's settings on to Airflow 3.
func HostedVariables(baseURL string) []string {
	if baseURL == "" {
		return nil
	}
	return []string{"AIRFLOW__API__BASE_URL=" + strings.TrimSuffix(baseURL, "/") + "/"}
}

// InstallsPackages reports whether pip or uv may run.
func (r *Runtime) InstallsPackages() bool { return r.options.InstallPackages }

// headStart is how long before a scheduled run its interpreter is started. Importing Airflow takes seconds.
const headStart = 30 * time.Second

// mostExpected bounds the starts that are planned.
const mostExpected = 10000

// expectedStart is a time at which an environment's Airflow 3 is to be started.
type expectedStart struct {
	environment *Environment
	unixSeconds int64
}

// ExpectNextRun has an environment's Airflow 3 started shortly before the run that follows one due at a time.
func (r *Runtime) ExpectNextRun(e *Environment, d *dag.DAG, due time.Time) {
	table, err := d.Timetable()
	if err != nil {
		return
	}
	_, next, repeats := table.Neighbours(due)
	start := expectedStart{e, next.Add(-headStart).Unix()}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !repeats || r.expected[start] != nil || len(r.expected) >= mostExpected || r.life.Err() != nil {
		return
	}
	r.expected[start] = time.AfterFunc(time.Until(next)-headStart, func() {
		r.mu.Lock()
		delete(r.expected, start)
		r.mu.Unlock()
		r.startAirflow3(e)
	})
}

// Anticipate starts the Airflow 3 of the upload in a folder, without waiting for it.
func (r *Runtime) Anticipate(files string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		return
	}
	r.background.Go(func() {
		e, err := r.Airflow3(r.life, files)
		if err == nil { // The task that needs it will say what is wrong.
			r.startAirflow3(e)
		}
	})
}

// startAirflow3 starts the interpreter, or keeps the one that runs from being idle.
func (r *Runtime) startAirflow3(e *Environment) {
	w, release, err := r.acquire(warmKey{e, true})
	if err == nil {
		w.restock()
		release()
	}
}
