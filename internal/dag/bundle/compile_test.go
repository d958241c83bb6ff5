package bundle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func document(id string) string {
	return "dag_id: " + id + "\ntasks: [{task_id: t, operator: empty}]\n"
}

func filesOf(pairs ...string) Files {
	files := Files{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = []byte(pairs[i+1])
	}
	return files
}

func ids(r *Result) string {
	var ids []string
	for _, d := range r.DAGs {
		ids = append(ids, d.ID)
	}
	return strings.Join(ids, " ")
}

// lastLine is a parser for which a Python file's last line is its document.
type lastLine struct{ fault error }

func (lastLine) Declared(context.Context, Files, []string) (int, error) { return 0, nil }

func (lastLine) TryAirflow3(context.Context, Files, []string) (*PythonResult, error) { return nil, nil }

func (p lastLine) Parse(_ context.Context, files Files, paths []string, _ int) (*PythonResult, error) {
	result := &PythonResult{Files: map[string]PythonFile{}, Extra: filesOf(".baram/lock", "")}
	for _, name := range paths {
		text, file := string(files[name]), PythonFile{}
		file.Documents = append(file.Documents, []byte(text[strings.LastIndex(text, "\n")+1:]))
		result.Files[name] = file
	}
	return result, p.fault
}

const pythonDAG = "from airflow import DAG\n" + `{"dag_id": "py", "schedule": "@daily", "tasks": []}`

func TestDocumentsAreToldFromHelpers(t *testing.T) {
	result, err := Compiler{}.CompileUpload(t.Context(), filesOf(
		"b.YML", document("b"), "team/a.json", `{"dag_id": "a", "tasks": []}`, "data.json", `{"tasks": 3}`, "broken.yaml", "a: [",
		"almost.yaml", "dag_id: x", "empty.yaml", "", "helper.py", "def f(): pass", ".hidden/c.yaml", document("c")))
	must(t, err, result.Err())
	wantFiles(t, result.Files, nil, ".hidden/c.yaml almost.yaml broken.yaml data.json empty.yaml helper.py")
	if ids(result) != "a b" || len(result.Warnings) != 2 || result.Warnings[0].File != "almost.yaml" || result.Warnings[1].File != "empty.yaml" {
		t.Errorf("DAGs %q, warnings %v", ids(result), result.Warnings)
	}
}

func TestLocalSettingsAreUploadedAndNotSearched(t *testing.T) {
	files := filesOf("d.py", pythonDAG, "config/airflow_local_settings.py", "from airflow import DAG", "config/rules.py", "import airflow.dag")
	result, err := Compiler{Python: lastLine{}}.CompileUpload(t.Context(), files)
	must(t, err, result.Err())
	wantFiles(t, result.Files, nil, ".baram/lock config/airflow_local_settings.py config/rules.py d.py")
	if sources := strings.Join(result.Sources, " "); sources != "d.py" {
		t.Errorf("searched %q", sources)
	}
}

func TestWhatAnUploadIsRefusedFor(t *testing.T) {
	for want, files := range map[string]Files{
		"a.yaml: the file is empty":             filesOf("a.yaml", "", "x.sql", "select 1"),
		"a.yaml:1:1: a DAG document needs task": filesOf("a.yaml", "dag_id: a"),
		"no DAG was found":                      filesOf("a.sql", "", "b.sql", ""),
		`b.yaml:1:1: unknown key "dagid"`:       filesOf("a.yaml", document("a"), "b.yaml", strings.Replace(document("b"), "dag_id", "dagid", 1)),
		"b.yaml:3:1: this is not valid YAML":    filesOf("a.yaml", document("a"), "b.yaml", "dag_id: b\ntasks: [\n"),
		"up.PY: this is not loaded, as in Airflow, because its name does not end in .py": filesOf("up.PY", pythonDAG),
		"no interpreter": filesOf("d.py", pythonDAG),
		`a.yaml: the dag_id "a" is also used in b.yaml: rename one, or remove it` + "\nb.yaml: ": filesOf("a.yaml", document("a"), "b.yaml", document("a")),
	} {
		result, err := Compiler{}.CompileUpload(t.Context(), files)
		must(t, err)
		if got := fmt.Sprint(result.Err()); !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestPythonFiles(t *testing.T) {
	files := filesOf("d.py", pythonDAG, "lib.py", "x = 1", "factory.yaml", "dag_id: f\ntasks: [one, two]",
		"y.yaml", "schedule: '@daily'\n"+document("yaml"))
	result, err := Compiler{Python: lastLine{}}.Compile(t.Context(), files)
	must(t, err, result.Err())
	wantFiles(t, result.Files, nil, ".baram/lock d.py factory.yaml lib.py")
	if ids(result) != "py yaml" || !result.DAGs[0].StartsPaused() || result.DAGs[1].StartsPaused() {
		t.Errorf("DAGs %q; only the Python one should start paused", ids(result))
	}
	result, err = Compiler{Python: lastLine{errors.New("pip failed")}}.Compile(t.Context(), files)
	must(t, err)
	if ids(result) != "yaml" || fmt.Sprint(result.Failed["d.py"]) != "pip failed" {
		t.Errorf("DAGs %q, failures %v", ids(result), result.Failed)
	}
}

func TestAirflowignore(t *testing.T) {
	for _, c := range []struct{ file, rules, want string }{
		{".airflowignore", "old # a regular expression", "a.yaml team/b.yaml team/b_test.yaml"},
		{".airflowignore", "\ufeff^old/\r\n\r\n_test\\.yaml$\r\n", "a.yaml team/b.yaml team/old.yaml"},
		{".airflowignore", "*_test.yaml", "a.yaml old/c.yaml team/b.yaml team/old.yaml"},
		{".airflowignore", "# syntax: glob\nold/\nteam/*\n!team/b.yaml", "a.yaml team/b.yaml"},
		{"team/.airflowignore", "old", "a.yaml old/c.yaml team/b.yaml team/b_test.yaml"},
	} {
		files := filesOf(c.file, c.rules)
		for i, name := range []string{"a.yaml", "old/c.yaml", "team/b.yaml", "team/b_test.yaml", "team/old.yaml"} {
			files[name] = []byte(document(fmt.Sprint("d", i)))
		}
		result, err := Compiler{}.Compile(t.Context(), files)
		must(t, err)
		if got := strings.Join(result.Sources, " "); got != c.want || len(result.Warnings) > 0 {
			t.Errorf("%q leaves %q, want %q; warnings %v", c.rules, got, c.want, result.Warnings)
		}
	}
	if _, warnings := readIgnoreRules(filesOf(".airflowignore", "a\n(?<!b)c"), 2); len(warnings) != 1 || warnings[0].Line != 2 {
		t.Errorf("warnings of a lookbehind: %v", warnings)
	}
}
