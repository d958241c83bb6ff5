package bundle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/load"
)

// Compiler finds the DAGs among files and compiles them. The zero value has the default limits and no Python.
type Compiler struct {
	Python              PythonParser
	MaxTasks, MaxMapped int
	// Airflow is 2 or 3 to say which the Python files are for. With 0 the files say, or else Before does, if it is set.
	Airflow int
	Before  History
}

// DAG is a compiled DAG and where it came from.
type DAG struct {
	*dag.DAG
	File     string
	Source   []byte
	Warnings []dag.Problem
}

// StartsPaused reports whether the DAG is paused when it is new and the upload does not say. One from a Python file
// with a time schedule is, so that a push never doubles the runs of an Airflow that still has it.
func (d DAG) StartsPaused() bool {
	if d.IsPausedUponCreation != nil {
		return *d.IsPausedUponCreation
	}
	table, err := d.Timetable()
	return isPython(d.File) && err == nil && table.Timed()
}

// Result is what compiling found. It has the DAGs that compiled even when others did not.
type Result struct {
	DAGs []DAG // by id
	// Airflow is the one that the Python DAG files were run for, or 0 if there are none.
	Airflow int
	// Files is what the DAGs' tasks can read. It lacks the YAML and JSON documents, so that a change to one of them
	// makes no version of the others.
	Files Files
	// Sources lists the files that were searched for DAGs.
	Sources []string
	// Failed holds, by source, why some or all of its DAGs are missing.
	Failed   map[string]dag.Problems
	Warnings []dag.Problem
	// Outside has an entry for each Python file that was run, by its path.
	Outside map[string]Outside
}

// Err returns every problem as a dag.Problems, or nil. Files without any DAG are a problem too, unless one of them may make
// DAGs when it is parsed again.
func (r *Result) Err() error {
	var all dag.Problems
	seen := map[dag.Problem]bool{} // Several files fail alike when a module that they share is broken.
	for _, source := range slices.Sorted(maps.Keys(r.Failed)) {
		for _, problem := range r.Failed[source] {
			if !seen[problem] {
				seen[problem], all = true, append(all, problem)
			}
		}
	}
	if len(all)+len(r.DAGs) == 0 && r.firstReader() == "" {
		all = append(dag.Problems{{Message: "no DAG was found: a DAG is a .yaml, .yml or .json file with dag_id and tasks, " +
			"or a .py file that imports airflow and defines one, outside what .airflowignore matches"}}, r.Warnings...)
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

// firstReader returns the first Python file that has read something from which a factory could take its DAGs, or "".
func (r *Result) firstReader() string {
	for _, name := range slices.Sorted(maps.Keys(r.Outside)) {
		if slices.ContainsFunc(r.Outside[name].Reads, Read.mayListDAGs) {
			return name
		}
	}
	return ""
}

func (r *Result) fail(source string, problems ...dag.Problem) {
	if len(problems) > 0 {
		r.Failed[source] = append(r.Failed[source], problems...)
	}
}

func isPython(name string) bool { return path.Ext(name) == ".py" }

// Compile compiles every DAG among files. Known names files that have held a DAG before: they count as DAG files
// whatever they look like now, so that one that was emptied or garbled is an error and not a removal. Compile fails
// only when ctx ends or Before does; what is wrong with the files is in the result.
func (c Compiler) Compile(ctx context.Context, files Files, known ...string) (*Result, error) {
	return c.compileForItsAirflow(ctx, files, func(airflow int) sources { return findSources(files, known, airflow) })
}

// CompileFile compiles one source, which need not be among the helper files that go with it.
func (c Compiler) CompileFile(ctx context.Context, name string, source []byte, helpers Files) (*Result, error) {
	files := Files{}
	maps.Copy(files, helpers)
	files[name] = source
	found := sources{documents: []string{name}}
	if isPython(name) {
		found = sources{modules: []string{name}}
	}
	return c.compileForItsAirflow(ctx, files, func(int) sources { return found })
}

// findSources tells YAML and JSON documents, and Python files that may define DAGs, from the helper files.
func findSources(files Files, known []string, airflow int) sources {
	rules, warnings := readIgnoreRules(files, airflow)
	modules, outside := findModules(files, known, rules)
	warnings = append(warnings, outside...)
	var documents, data []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) && !rules.ignores(name) {
			data = append(data, name)
		}
		if path.Base(name) == Manifest {
			warnings = append(warnings, dag.Problem{File: name, Message: "the files of this downloaded version are taken as ordinary " +
				"ones here, without its locked packages; only a push of the archive, or of the folder with this file, keeps to those"})
		}
	}
	// Python DAG factories read configuration that looks much like a document, so beside them it takes more to be one.
	enough := load.Likely
	if len(modules) > 0 {
		enough = load.Definite
	}
	for _, name := range data {
		switch likeness := load.LikenessOf(files[name]); {
		case likeness >= enough || slices.Contains(known, name):
			documents = append(documents, name)
		case len(bytes.TrimSpace(files[name])) == 0:
			warnings = append(warnings, dag.Problem{File: name, Message: "the file is empty, so it defines no DAG"})
		case likeness == enough-1:
			warnings = append(warnings, dag.Problem{File: name, Message: "this is taken as data and not as a DAG, which has a dag_id " +
				"and tasks with operators; if it is data, list it in .airflowignore"})
		}
	}
	return sources{documents, modules, warnings}
}

// PythonDAGFiles lists the Python files of an upload in which DAGs are looked for.
func PythonDAGFiles(files Files, airflow int) []string {
	rules, _ := readIgnoreRules(files, airflow)
	modules, _ := findModules(files, nil, rules)
	return modules
}

func findModules(files Files, known []string, rules ignoreRules) (modules []string, warnings []dag.Problem) {
	// Without that file, config/ is a folder of DAGs like any other.
	_, hasSettings := files["config/airflow_local_settings.py"]
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.EqualFold(path.Ext(name), ".py") || rules.ignores(name) {
			continue
		}
		text := bytes.ToLower(files[name])
		mentions := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		mayHaveDAGs := mentions("airflow") && (mentions("dag") || mentions("asset"))
		switch {
		case mayHaveDAGs && !isPython(name):
			warnings = append(warnings, dag.Problem{File: name, Message: wrongCase})
		case slices.Contains(known, name):
			modules = append(modules, name)
		case hasSettings && strings.HasPrefix(name, "config/"):
			if makesDAG.Match(files[name]) {
				warnings = append(warnings, dag.Problem{File: name, Message: amongSettings})
			}
		case mayHaveDAGs:
			modules = append(modules, name)
		}
	}
	modules, outside := withinProject(files, modules, known)
	return modules, append(warnings, outside...)
}

const (
	wrongCase     = "this is not loaded, as in Airflow, because its name does not end in .py in lower case: rename it"
	amongSettings = "this is not loaded, because config/ holds Airflow's local settings: move it among the DAG files"
)

var makesDAG = regexp.MustCompile(`(?m)^(@dag\b|(with +|\w+ *= *)(\w+\.)?DAG\()`)

// withinProject keeps to the folder dags/, if that has Python DAG files. What lies beside it in a project, such as
// tests and scripts, Airflow never runs.
func withinProject(files Files, modules, known []string) (kept []string, warnings []dag.Problem) {
	inside := func(name string) bool { return strings.HasPrefix(name, "dags/") }
	if !slices.ContainsFunc(modules, inside) {
		return modules, nil
	}
	for _, name := range modules {
		if inside(name) || slices.Contains(known, name) {
			kept = append(kept, name)
		} else if makesDAG.Match(files[name]) {
			warnings = append(warnings, dag.Problem{File: name, Message: "this is not loaded, because it is outside dags/: " +
				"move it there, or list it in .airflowignore"})
		}
	}
	return kept, warnings
}

// CompileUpload is Compile for files that someone has sent in order to get a DAG. When none looks like one, the only
// file that could be is compiled all the same, so that its errors say what it lacks.
func (c Compiler) CompileUpload(ctx context.Context, files Files, known ...string) (*Result, error) {
	result, err := c.Compile(ctx, files, known...)
	if err != nil || len(result.Sources) > 0 {
		return result, err
	}
	rules, _ := readIgnoreRules(files, c.Airflow)
	candidates := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return len(files) > 1 && (rules.ignores(name) || !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)))
	})
	if len(candidates) != 1 || strings.EqualFold(path.Ext(candidates[0]), ".py") && !isPython(candidates[0]) {
		return result, nil
	}
	return c.CompileFile(ctx, candidates[0], files[candidates[0]], files)
}

func (c Compiler) compile(ctx context.Context, files Files, found sources, airflow int) (*Result, error) {
	r := &Result{
		Files: maps.Clone(files), Sources: slices.Concat(found.documents, found.modules), Failed: map[string]dag.Problems{},
		Warnings: found.warnings,
	}
	for _, name := range found.documents {
		delete(r.Files, name)
	}
	for _, name := range found.documents {
		r.load(DAG{File: name, Source: files[name]}, files[name], 0, c.options(r.Files))
	}
	_, hasRequirements := files["requirements.txt"]
	if len(found.modules) > 0 {
		r.Airflow = airflow
		c.compilePython(ctx, r, found.modules, airflow)
	} else if hasRequirements && slices.ContainsFunc(r.DAGs, callsPython) {
		c.compilePython(ctx, r, nil, 2) // The functions of a document run on the runtime of Airflow 2 files.
	}
	r.dropDuplicates()
	if reader := r.firstReader(); reader != "" && len(r.DAGs)+len(r.Failed) == 0 {
		r.Warnings = append(r.Warnings, dag.Problem{
			File: reader, Message: "no DAG is defined at present; the file reads outside its upload, so it will be parsed again",
		})
	}
	return r, ctx.Err()
}

func (c Compiler) options(files Files) load.Options {
	return load.Options{Files: files, MaxTasks: c.MaxTasks, MaxMapped: c.MaxMapped}
}

func callsPython(d DAG) bool {
	return slices.ContainsFunc(d.Tasks, func(task *dag.Task) bool {
		return strings.Contains(task.Operator, "python") || task.Operator == "short_circuit"
	})
}

// load compiles a document. For one that a Python file has made, line is where the file made it.
func (r *Result) load(from DAG, document []byte, line int, options load.Options) {
	compiled, warnings, err := load.Document(from.File, document, options)
	r.Warnings = append(r.Warnings, warnings...)
	if problems, failed := errors.AsType[dag.Problems](err); failed {
		for i := range problems {
			problems[i].Line = cmp.Or(problems[i].Line, line)
		}
		r.fail(from.File, problems...)
		return
	}
	from.DAG, from.Warnings = compiled, slices.Concat(from.Warnings, warnings)
	r.DAGs = append(r.DAGs, from)
}

func (c Compiler) compilePython(ctx context.Context, r *Result, modules []string, airflow int) {
	var parsed *PythonResult
	err := errors.New("Python files cannot be read here, because no interpreter is set up") //nolint:staticcheck // A name.
	if c.Python != nil {
		parsed, err = c.Python.Parse(ctx, r.Files, modules, airflow)
	}
	if err != nil {
		// Without its environment no DAG that calls Python can run.
		r.DAGs = slices.DeleteFunc(r.DAGs, func(d DAG) bool {
			if callsPython(d) {
				modules = append(modules, d.File)
			}
			return callsPython(d)
		})
		for _, name := range modules {
			r.fail(name, dag.Problem{Message: err.Error()})
		}
		return
	}
	maps.Copy(r.Files, parsed.Extra)
	r.loadParsed(modules, parsed, c.options(r.Files))
}

func (r *Result) loadParsed(modules []string, parsed *PythonResult, options load.Options) {
	options.Generated = true
	r.Outside = map[string]Outside{}
	for _, name := range modules {
		file := parsed.Files[name]
		r.Outside[name] = file.Outside
		r.Warnings = append(r.Warnings, file.Warnings...)
		r.fail(name, file.Errors...)
		for i, document := range file.Documents {
			line := 0
			if i < len(file.Lines) {
				line = file.Lines[i]
			}
			r.load(DAG{File: name, Source: r.Files[name], Warnings: file.Warnings}, document, line, options)
		}
	}
}

// dropDuplicates sorts the DAGs, and fails every claim to an id that has more than one.
func (r *Result) dropDuplicates() {
	slices.SortStableFunc(r.DAGs, func(a, b DAG) int { return cmp.Compare(a.ID, b.ID) })
	claims := map[string][]string{}
	for _, d := range r.DAGs {
		claims[d.ID] = append(claims[d.ID], d.File)
	}
	r.DAGs = slices.DeleteFunc(r.DAGs, func(d DAG) bool {
		files := claims[d.ID]
		if len(files) > 1 {
			other := files[0]
			if other == d.File {
				other = files[1]
			}
			r.fail(d.File, dag.Problem{
				File: d.File, Message: fmt.Sprintf("the dag_id %q is also used in %s: rename one, or remove it", d.ID, other),
			})
		}
		return len(files) > 1
	})
}
