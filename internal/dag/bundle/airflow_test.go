package bundle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// eitherAirflow is a parser for which a file's last line has the fields of its DAG, whichever Airflow it is run for.
type eitherAirflow struct {
	declared    int
	hasAirflow3 bool
}

func (p eitherAirflow) Declared(context.Context, Files, []string) (int, error) {
	return p.declared, nil
}

func (p eitherAirflow) TryAirflow3(ctx context.Context, files Files, paths []string) (*PythonResult, error) {
	if !p.hasAirflow3 {
		return nil, nil
	}
	return p.Parse(ctx, files, paths, 3)
}

func (eitherAirflow) Parse(ctx context.Context, files Files, paths []string, airflow int) (*PythonResult, error) {
	result, err := lastLine{}.Parse(ctx, files, paths, airflow)
	for _, file := range result.Files {
		file.Documents[0] = fmt.Appendf(nil, `{"airflow": %d, "tasks": [], %s}`, airflow, file.Documents[0])
	}
	return result, err
}

func TestWhichAirflowAnUploadIsFor(t *testing.T) {
	for name, c := range map[string]struct {
		flag     int
		parser   eitherAirflow
		before   map[string]int
		schedule string
		want     string
	}{
		"the flag comes first":             {flag: 2, parser: eitherAirflow{declared: 3}, before: map[string]int{"a": 3}, want: "Airflow 2"},
		"then what the files say":          {parser: eitherAirflow{declared: 2}, before: map[string]int{"a": 3}, want: "Airflow 2"},
		"then what a DAG had":              {before: map[string]int{"a": 3}, want: "Airflow 3"},
		"which leaves no doubt":            {parser: eitherAirflow{hasAirflow3: true}, before: map[string]int{"a": 2}, schedule: "@daily", want: "Airflow 2"},
		"unless the DAGs differ":           {before: map[string]int{"a": 2, "b": 3}, want: `"a" has been for Airflow 2 and "b" for Airflow 3`},
		"otherwise 2":                      {before: map[string]int{"other": 3}, schedule: "@daily", want: "Airflow 2"},
		"also where 3 has the same dates":  {parser: eitherAirflow{hasAirflow3: true}, schedule: "@once", want: "Airflow 2"},
		"but not where 3 would have other": {parser: eitherAirflow{hasAirflow3: true}, schedule: "@daily", want: "pass --airflow 2 or --airflow 3"},
	} {
		schedule := ""
		if c.schedule != "" {
			schedule = fmt.Sprintf(`, "schedule": %q`, c.schedule)
		}
		files := filesOf("a.py", "from airflow import DAG\n\"dag_id\": \"a\""+schedule, "b.py", "from airflow import DAG\n\"dag_id\": \"b\"")
		before := func(_ context.Context, ids, _ []string) (map[string]int, error) {
			found := maps.Clone(c.before)
			maps.DeleteFunc(found, func(id string, _ int) bool { return !slices.Contains(ids, id) })
			return found, nil
		}
		result, err := Compiler{Python: c.parser, Airflow: c.flag, Before: before}.Compile(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint("Airflow ", result.Airflow)
		if result.Err() != nil {
			got = result.Err().Error()
		}
		if !strings.Contains(got, c.want) || (result.Err() == nil) != strings.HasPrefix(c.want, "Airflow") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestEachAirflowReadsTheIgnoreFileInItsOwnSyntax(t *testing.T) {
	files := filesOf(".airflowignore", "old", "old/a.py", pythonDAG, "gold.py", pythonDAG)
	for airflow, want := range map[int]string{2: "", 3: "gold.py"} {
		if got := strings.Join(findSources(files, nil, airflow).modules, " "); got != want {
			t.Errorf("Airflow %d loads %q, want %q", airflow, got, want)
		}
	}
}
