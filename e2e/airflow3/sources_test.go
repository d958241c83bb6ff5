//go:build airflow3

package airflow3_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

// Only a Python file can hold several DAGs.
const twinDAGs = `
from airflow.sdk import DAG

left = DAG("twin_left")
right = DAG("twin_right")
`

func TestAirflow3HidesASourceThatHoldsAnotherDAG(t *testing.T) {
	t.Parallel()
	server := harness.Start(t, harness.Options{Flags: []string{"--python", airflowtest.Python(t)}})
	c := logIn(t, server)
	if response := server.TryUpload("", map[string]string{"twins.py": twinDAGs}); response.Status != http.StatusOK {
		t.Fatalf("upload: %d %s", response.Status, response.Body)
	}
	c.withToken("Viewer", "twin_*").get("/dagSources/twin_left").want(200, "twin_right")
	confined := c.withToken("Viewer", "twin_left")
	fileToken := server.Get("/dags/twin_left").String("file_token")
	for _, path := range []string{root + "/dagSources/twin_left", "/api/v1/dagSources/" + fileToken, "/api/v1/dags/twin_left/versions/1/diff"} {
		shown := confined.sendAtRoot(http.MethodGet, path, nil).want(200, "Hidden, because").Body
		if strings.Contains(shown, "twin_right") {
			t.Errorf("a token for one DAG sees the other: %s", shown)
		}
	}
}
