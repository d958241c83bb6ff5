package python

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/task/process"
)

// AskTimetable puts a question to a DAG's timetable class, which a plugin among the files registers. The class has the
// limits and the lookups of a file that is parsed.
func (p Parser) AskTimetable(ctx context.Context, files bundle.Files, d bundle.DAG, question timetable.Question) ([]timetable.Run, error) {
	dir, err := p.write(files)
	if err != nil {
		return nil, err
	}
	defer process.RemoveAll(dir) //nolint:errcheck // The supervisor removes what is left.
	scratch, err := os.MkdirTemp(p.Runtime.processes.Home(), "scratch-")
	if err != nil {
		return nil, err
	}
	defer process.RemoveAll(scratch) //nolint:errcheck // As above.
	find := p.Runtime.Environment
	if d.IsAirflow3() {
		find = p.Runtime.Airflow3
	}
	e, err := find(ctx, dir)
	if err != nil {
		return nil, err
	}

	timeout, memory := p.limits()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took longer than the parse_timeout of %s", timeout))
	defer cancel()
	start, end := d.Bounds()
	lookups := parseLookups{secrets: p.Secrets, written: map[string]string{}}
	job := Job{
		Kind: "timetable", Airflow3: d.IsAirflow3(), Files: dir, File: d.File, Dir: scratch, Output: io.Discard,
		Calls: lookups.calls(), Messages: lookups.messages(),
		Details: map[string]any{
			"class": d.Schedule.Class.Name, "data": d.Schedule.Class.Data, "question": question,
			"start": start, "end": end, "catchup": d.Catchup, "fill_gaps": d.FillGaps, "memory": memory,
		},
	}
	var result struct {
		Runs    []timetable.Run `json:"runs"`
		Problem *dag.Problem    `json:"problem"`
	}
	err = p.Runtime.Run(ctx, e, job, &result)
	if err == nil && result.Problem != nil {
		err = dag.Problems{*result.Problem}
	}
	if err != nil {
		lookups.masker.AddEnvironment(process.Environ())
		return nil, errors.New(lookups.masker.String(err.Error()))
	}
	return result.Runs, nil
}
