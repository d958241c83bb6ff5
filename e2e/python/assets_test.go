package python_test

import (
	"fmt"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const assetFunctions = `
from airflow.datasets import Dataset

def make(params, outlet_events):
    outlet_events["orders"].extra = {"rows": params["rows"]}
    outlet_events["stock"].extra = {"shelves": 2}
    outlet_events["exports"].add(Dataset("s3://lake/day"), extra={"day": params["rows"]})

def read(inlet_events):
    orders = inlet_events["orders"]
    latest = orders[-1]
    return [latest.source_task_id, latest.extra, len(orders), inlet_events["exports"][-2].extra, inlet_events[2][0].extra,
            bool(inlet_events["s3://lake/unused"])]
`

func TestTheFunctionsOfADocumentWriteAndReadAssetEvents(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{})
	upload(t, s, "", map[string]string{
		"lib.py": assetFunctions,
		"producer.yaml": `{dag_id: producer, params: {rows: 0}, tasks: [{task_id: make, operator: python, python_callable: "lib:make",
  outlets: [{name: orders, uri: "s3://lake/o"}, {ref: {name: stock}}, {alias: exports}]}]}`,
		"reader.yaml": `{dag_id: reader, tasks: [{task_id: read, operator: python, python_callable: "lib:read",
  inlets: [{ref: {name: orders}}, {alias: exports}, {name: stock, uri: "s3://lake/s"}, "s3://lake/unused"]}]}`,
		"by_name.yaml": `{dag_id: by_name, schedule: [{ref: {name: orders}}], tasks: [{task_id: a, operator: empty}]}`,
		"by_alias.py": `from airflow import DAG
from airflow.datasets import DatasetAlias
from airflow.operators.empty import EmptyOperator
import datetime
with DAG("by_alias", schedule=[DatasetAlias("exports")], start_date=datetime.datetime(2024, 1, 1)): EmptyOperator(task_id="a")`,
	})
	for _, rows := range []int{7, 8} {
		s.Trigger("producer", harness.Object{"conf": harness.Object{"rows": rows}}).Expect("success")
	}
	run := s.Trigger("reader", nil)
	run.Expect("success")
	holds(t, fmt.Sprint(run.Result("read")), "[make map[rows:8] 2 map[day:7] map[shelves:2] false]")

	for uri, consumer := range map[string]string{"s3:%2F%2Flake%2Fo": "by_name", "s3:%2F%2Flake%2Fday": "by_alias"} {
		harness.Eventually(t, "a run of "+consumer, func() bool { return len(s.Get("/dags/"+consumer+"/dagRuns").List("dag_runs")) > 0 })
		consumers := s.Get("/datasets/" + uri).List("consuming_dags")
		if len(consumers) != 1 || consumers[0].String("dag_id") != consumer {
			t.Errorf("%s schedules %v, and not just %s", uri, consumers, consumer)
		}
	}
}
