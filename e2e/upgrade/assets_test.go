package upgrade

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

var recordSpelled = flag.Bool("record-spelled", false, "write the dumps of datasets' spellings; TEST_BINARY must be release 0.1.0")

// Release 0.1.0 took two spellings of a URI for two datasets. They are now one asset, and both keep their events.
func TestDatasetsThatTheFirstReleaseSpelledInTwoWaysMeet(t *testing.T) {
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		folder := filepath.Join("testdata", "0.1.0", "spelled", filepath.Base(t.Name()))
		if *recordSpelled {
			recordSpellings(t, database, folder)
			return
		}
		restore(t, database, folder)
		s := harness.Start(t, harness.Options{Database: database})
		s.Upload(`{dag_id: naming, tasks: [{task_id: a, operator: empty, inlets: [{name: orders, uri: "s3://lake/orders"}]}]}`,
			`{dag_id: by_name, schedule: [{ref: {name: orders}}], tasks: [{task_id: a, operator: empty}]}`)
		s.Trigger("producer", nil).Expect("success")
		awaitRuns(t, s, "by_name", 1)
		awaitRuns(t, s, "report", 1)

		var got []string
		for _, event := range s.Get("/datasets/events").List("dataset_events") {
			got = append(got, fmt.Sprint(event["dataset_uri"], " started ", len(event.List("created_dagruns"))))
		}
		for _, dataset := range s.Get("/datasets?order_by=id").List("datasets") {
			got = append(got, fmt.Sprint(dataset["uri"], " is ", dataset["name"]))
		}
		const want = "[S3://lake/orders/ started 0 s3://lake/stock/ started 1 S3://lake/orders/ started 2 " +
			"S3://lake/orders/ is orders s3://lake/orders is orders s3://lake/stock/ is s3://lake/stock]"
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	})
}

func recordSpellings(t *testing.T, database testdb.Database, folder string) {
	s := harness.Start(t, harness.Options{Database: database})
	s.Upload(`{dag_id: producer, tasks: [{task_id: a, operator: empty, outlets: ["S3://lake/orders/"]}]}`)
	s.Upload(`{dag_id: report, schedule: {datasets: ["s3://lake/orders", "s3://lake/stock/"]}, tasks: [{task_id: a, operator: empty}]}`)
	s.Trigger("producer", nil).Expect("success")
	s.Must(http.MethodPost, "/datasets/events", `{"dataset_uri": "s3://lake/stock/"}`)
	s.Stop()
	check(t, os.MkdirAll(folder, 0o750))
	dump(t, database, folder)
}
