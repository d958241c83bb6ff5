package python

import (
	"context"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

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
	if err != nil || r.options.OneLaunch {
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

// Anticipate is WarmUp in the background.
func (r *Runtime) Anticipate(files string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() == nil && !r.options.OneLaunch {
		r.background.Go(func() { r.WarmUp(r.life, files) })
	}
}

// WarmUp finds the Airflow 3 of the upload in a folder, and starts it. If that fails, the task that needs it will say why.
func (r *Runtime) WarmUp(ctx context.Context, files string) {
	e, err := r.Airflow3(ctx, files)
	if err == nil {
		r.startAirflow3(e)
	}
}

// startAirflow3 starts the interpreter, or keeps the one that runs from being idle.
func (r *Runtime) startAirflow3(e *Environment) {
	w, release, err := r.acquire(warmKey{e, true})
	if err == nil {
		w.restock()
		release()
	}
}
