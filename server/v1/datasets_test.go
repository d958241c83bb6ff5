package v1

import (
	"testing"
)

const rawURI, rawPath = "s3://lake/raw", "s3%3A%2F%2Flake%2Fraw"

func (h *harness) deployDatasets() {
	h.deploy("extract", "tasks: [{task_id: t, operator: bash, bash_command: 'true', outlets: ['"+rawURI+"']}]")
	h.deploy("report", "schedule: {datasets: {all: ['"+rawURI+"', rates]}}\n"+oneEmptyTask)
	h.deploy("audit", "schedule: {datasets: {all: ['"+rawURI+"', approval]}}\n"+oneEmptyTask)
}

func TestDatasetsAndTheirEvents(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deployDatasets()
		raw := h.get("/datasets/"+rawPath).want(200).has("consuming_dags.*.dag_id", "audit report", "producing_tasks.*.task_id", "t")
		h.lists("/datasets", "datasets.*.uri", "order_by=uri", "approval rates "+rawURI, "uri_pattern=LAKE", rawURI, "dag_ids=extract,none", rawURI, "order_by=-uri&offset=2", "approval")
		h.everyOrder("/datasets")
		h.get("/datasets/none").want(404)
		h.post("/datasets/events", `{"dataset_uri": "none"}`).want(404)

		h.ends(h.start("extract", "a", 1), "success")
		h.post("/datasets/events", `{"dataset_uri": "rates", "extra": {"rows": 12345678901234567890}}`).want(200).
			has("extra", `{"from_rest_api":true,"rows":12345678901234567890}`, "source_dag_id", "null", "source_map_index", "-1", "dataset_uri", "rates")
		run := h.until("/dags/report/dagRuns", "dag_runs.*.run_type", "dataset_triggered").at("dag_runs.0.dag_run_id")
		h.get("/dags/report/dagRuns/"+run+"/upstreamDatasetEvents").want(200).
			has("dataset_events.*.dataset_uri", rawURI+" rates", "dataset_events.*.created_dagruns.*.dag_run_id", run+" "+run)
		h.lists("/datasets/events", "dataset_events.*.dataset_uri",
			"order_by=-timestamp", "rates "+rawURI,
			"offset=1", "rates",
			"dataset_id="+raw.at("id"), rawURI,
			"source_dag_id=extract", rawURI,
			"source_run_id=a", rawURI,
			"source_task_id=t", rawURI,
			"source_map_index=0", "")
		h.everyOrder("/datasets/events")

		extract := h.asToken("Viewer", "extract")
		extract.get("/datasets").has("datasets.*.uri", rawURI, "datasets.0.consuming_dags", "[]")
		extract.get("/datasets/rates").want(404)
		extract.get("/datasets/events").has("dataset_events.*.dataset_uri", rawURI, "dataset_events.0.created_dagruns", "[]")
	})
}

func TestQueuedEvents(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deployDatasets()
		const ofDataset, ofReport, past = "/datasets/queuedEvent/" + rawPath, "/dags/report/datasets/queuedEvent", "?before=2020-01-01T00:00:00Z"
		announce := func() reply { return h.post("/datasets/events", `{"dataset_uri": "`+rawURI+`"}`).want(200) }
		for _, path := range []string{ofDataset, ofReport, ofReport + "/" + rawPath} {
			first := announce().at("timestamp")
			announce()
			h.get(path).want(200, "report", first)
			h.get(path + past).want(404)
			h.delete(path + past).want(404)
			h.asToken("Op", "report").delete(path).want(204)
			h.get(ofReport).want(404)
			h.get(ofDataset).has("queued_events.*.dag_id", "audit", "total_entries", "1")
			h.delete(ofDataset).want(204)
			h.delete(path).want(404)
		}
	})
}
