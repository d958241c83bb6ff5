//go:build airflow3

package python_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/internal/task/tasksdk"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

func TestAirflow3RunsInAFork(t *testing.T) {
	b := newBench(t, func(o *python.Options) { *o = airflowtest.Options(t) })
	b.Variables["greeting"] = "hello"
	dir, err := b.runtime.WriteFiles(map[string][]byte{"dag.py": []byte(`
import airflow, sys
from airflow.sdk import DAG, Variable, task
with DAG("d"):
    task(lambda: [Variable.get("greeting"), 1.0, "site-packages" in airflow.__file__, "baram_sdk.dag" in sys.modules], task_id="t")()
`)})
	if err != nil {
		t.Fatal(err)
	}
	e, err := b.runtime.Environment(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	var pushed json.RawMessage
	ignore := func(context.Context, json.RawMessage) (tasksdk.Reply, error) { return nil, nil }
	messages := tasksdk.SecretHandlers(b.Backend, &mask.Masker{}).And(tasksdk.Handlers{
		"SetRenderedFields": ignore, "SucceedTask": ignore,
		"SetXCom": tasksdk.Handle(func(_ context.Context, m struct{ Value json.RawMessage }) (tasksdk.Reply, error) {
			pushed = m.Value
			return nil, nil
		}),
		"Start": func(context.Context, json.RawMessage) (details tasksdk.Reply, err error) {
			err = json.Unmarshal([]byte(strings.NewReplacer("ID", `"00000000000000000000000000000000"`, "NOW", `"2024-03-10T00:00:00Z"`).Replace(`{
				"type": "StartupDetails", "dag_rel_path": "dag.py", "bundle_info": {"name": "dags-folder"}, "start_date": NOW,
				"sentry_integration": "", "ti": {"id": ID, "dag_version_id": ID, "dag_id": "d", "task_id": "t", "run_id": "r", "try_number": 1},
				"ti_context": {"max_tries": 0, "dag_run": {"dag_id": "d", "run_id": "r", "logical_date": null, "data_interval_start": null,
				"data_interval_end": null, "run_after": NOW, "start_date": NOW, "end_date": null, "run_type": "manual", "state": "running",
				"consumed_asset_events": [], "partition_key": null}}}`)), &details)
			return details, err
		},
	})
	var log strings.Builder
	var result any
	job := python.Job{Kind: "task", Airflow3: true, Messages: messages, Files: dir, File: "dag.py", Dir: t.TempDir(), Output: &log}
	err = b.runtime.Run(t.Context(), e, job, &result)
	if err != nil || string(pushed) != `["hello",1.0,true,false]` {
		t.Errorf("got %s and the error %v; the log is:\n%s", pushed, err, &log)
	}
}
