package airflow3_test

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// These tests take DAGs in YAML to what the scenarios leave out: filters, orders and refusals, on every database.

const salesDAG = `
dag_id: sales
dag_display_name: Sales
tags: [money, daily]
tasks:
  - {task_id: extract, operator: bash, bash_command: echo 7, outlets: [{name: orders, uri: "x-shop://orders", extra: {password: hunter2}}]}
  - {task_id: load, operator: bash, upstream: [extract], expand: {bash_command: [echo a, exit 1, echo c]}}
`

const reportDAG = `
dag_id: report
tags: [money]
schedule: {datasets: ["x-shop://orders"]}
tasks: [{task_id: send, operator: bash, bash_command: echo sent}]
`

const (
	stockDAG = `
dag_id: stock
schedule: {datasets: ["x-shop://stock", "x-shop://prices"]}
tasks: [{task_id: count, operator: empty}]
`
	nightlyDAG = `
dag_id: nightly
schedule: "@daily"
start_date: 2900-01-01
is_paused_upon_creation: true
tasks: [{task_id: t, operator: empty}]
`
	slowDAG = `
dag_id: slow
tasks: [{task_id: sleep, operator: bash, bash_command: sleep 600}]
`
)

func TestAPI(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(salesDAG, reportDAG, stockDAG, nightlyDAG, slowDAG)
		c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "dated", "logical_date": "2026-01-05T00:00:00Z"}`).want(200)
		c.until("/dags/sales/dagRuns/dated", `{"state": "failed"}`)
		c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "dateless", "logical_date": null, "conf": {"n": 9007199254740993}}`).want(200)
		c.until("/dags/sales/dagRuns/dateless", `{"state": "failed"}`)
		// Those that change the runs come after those that read them.
		for _, test := range []struct {
			name string
			run  func(client)
		}{
			{"DAGs", testDAGs}, {"runs", testRuns}, {"instances", testInstances}, {"XComs", testXComs}, {"assets", testAssets},
			{"queued events", testQueuedEvents}, {"clearing", testClearing}, {"marking", testMarking}, {"variables", testVariables},
			{"pools", testPools},
		} {
			t.Run(test.name, func(t *testing.T) { test.run(c.in(t)) })
		}
	})
}
