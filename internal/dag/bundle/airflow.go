package bundle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
)

const bothFlags = "pass --airflow 2 or --airflow 3 (?airflow= in the API, and the setting dags_folder_airflow for the synced folder)"

// History returns, by id, which Airflow stored Python DAGs are for. It covers the DAGs named, and those of the upload's
// bundle that came from the files named.
type History func(ctx context.Context, dagIDs, files []string) (map[string]int, error)

// AirflowOf returns which Airflow a DAG is for, or 0 for a YAML or JSON document that does not say.
func AirflowOf(d *dag.DAG, file string) int {
	if d.Airflow == 0 && isPython(file) {
		return 2
	}
	return d.Airflow
}

// sources are the files in which DAGs are looked for.
type sources struct {
	documents, modules []string
	warnings           []dag.Problem
}

// search finds the sources of an upload. They depend on its Airflow, which decides how .airflowignore is read.
type search func(airflow int) sources

// compileForItsAirflow works out which Airflow the files are for, by the rules in docs/uploads.md, and compiles them for it.
func (c Compiler) compileForItsAirflow(ctx context.Context, files Files, find search) (*Result, error) {
	if c.Airflow != 0 {
		return c.compile(ctx, files, find(c.Airflow), c.Airflow)
	}
	found := find(2)
	modules := found.modules
	if len(modules) == 0 {
		modules = find(3).modules
	}
	if len(modules) == 0 || c.Python == nil {
		return c.compile(ctx, files, found, 2)
	}
	declared, err := c.Python.Declared(ctx, files, modules)
	switch {
	case err != nil:
		return c.refuse(ctx, files, found, err)
	case declared != 0:
		return c.compile(ctx, files, find(declared), declared)
	}
	return c.compileAsBefore(ctx, files, find, modules)
}

// compileAsBefore is for files that do not say which Airflow they are for. Only running them tells which DAGs they have, so
// they are first run for the Airflow that files of the same names had.
func (c Compiler) compileAsBefore(ctx context.Context, files Files, find search, modules []string) (*Result, error) {
	before, err := c.history(ctx, nil, modules)
	if err != nil {
		return nil, err
	}
	guess := 2
	if firstWith(before, 3) != "" {
		guess = 3
	}
	result, err := c.compile(ctx, files, find(guess), guess)
	if err != nil {
		return nil, err
	}
	// A file that fails is taken to hold the DAGs that it held before.
	before, err = c.history(ctx, result.pythonIDs(), slices.Collect(maps.Keys(result.Failed)))
	if err != nil {
		return nil, err
	}
	had2, had3 := firstWith(before, 2), firstWith(before, 3)
	if had2 != "" && had3 != "" {
		return c.refuse(ctx, files, find(guess), fmt.Errorf(
			"the DAG %q has been for Airflow 2 and %q for Airflow 3, but an upload is for one: push them apart, or %s",
			had2,
			had3,
			bothFlags,
		))
	}
	airflow := 2
	if had3 != "" {
		airflow = 3
	}
	if airflow != guess {
		result, err = c.compile(ctx, files, find(airflow), airflow)
	}
	if err != nil || len(before) > 0 {
		return result, err
	}
	if doubt := c.doubt(ctx, files, find(3), result); doubt != nil {
		return c.refuse(ctx, files, find(2), doubt)
	}
	return result, ctx.Err()
}

func (c Compiler) history(ctx context.Context, dagIDs, files []string) (map[string]int, error) {
	if c.Before == nil {
		return map[string]int{}, nil
	}
	return c.Before(ctx, dagIDs, files)
}

// firstWith returns the first of the DAGs that are for an Airflow, or "".
func firstWith(airflows map[string]int, airflow int) string {
	for _, id := range slices.Sorted(maps.Keys(airflows)) {
		if airflows[id] == airflow {
			return id
		}
	}
	return ""
}

func (r *Result) pythonIDs() (ids []string) {
	for _, d := range r.DAGs {
		if isPython(d.File) {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

// doubt returns an error if the files may be meant for the interpreter's own Airflow 3, and their runs would then have other
// dates than those of as2.
func (c Compiler) doubt(ctx context.Context, files Files, found sources, as2 *Result) error {
	timed := map[string]DAG{}
	for _, d := range as2.DAGs {
		if table, err := d.Timetable(); err == nil && table.Timed() && isPython(d.File) {
			timed[d.ID] = d
		}
	}
	if len(timed) == 0 {
		return nil
	}
	parsed, err := c.Python.TryAirflow3(ctx, files, found.modules)
	if err != nil || parsed == nil {
		return err
	}
	as3 := &Result{Files: as2.Files, Failed: map[string]dag.Problems{}}
	as3.loadParsed(found.modules, parsed, c.options(as2.Files))
	for name := range as3.Failed {
		if len(as2.Failed[name]) == 0 { // A file that is broken for both says nothing.
			return nil
		}
	}
	for _, d := range as3.DAGs {
		if other, isTimed := timed[d.ID]; isTimed && !sameDates(other.DAG, d.DAG) {
			return fmt.Errorf("the files do not say which Airflow they are for, the interpreter has Airflow 3, and there the runs of "+
				"%q get other dates than in Airflow 2: %s", d.ID, bothFlags)
		}
	}
	return nil
}

// sameDates compares what two schedules mean. Their bounds are left out, since a file may take those from the clock.
func sameDates(as2, as3 *dag.DAG) bool {
	table2, err2 := as2.Timetable()
	table3, err3 := as3.Timetable()
	return cmp.Or(err2, err3) == nil && table2.Timed() == table3.Timed() && table2.HasIntervals() == table3.HasIntervals()
}

// refuse fails every Python file with one error. The other files compile as usual.
func (c Compiler) refuse(ctx context.Context, files Files, found sources, why error) (*Result, error) {
	c.Python = refusingParser{why: why}
	return c.compile(ctx, files, found, 2)
}

type refusingParser struct {
	PythonParser
	why error
}

func (p refusingParser) Parse(context.Context, Files, []string, int) (*PythonResult, error) {
	return nil, p.why
}
