//go:build airflow3

package hosted_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// The settings are in the file of an Airflow home, as on a machine that has run Airflow itself.
func TestAirflow3UsesItsBackendsAndOpenLineage(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var events []string
	lineage := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct {
			EventType string
			Job       struct{ Name string }
		}
		_ = json.NewDecoder(r.Body).Decode(&event) // One that cannot be read shows below as an empty one.
		mu.Lock()
		defer mu.Unlock()
		events = append(events, event.Job.Name+" "+event.EventType)
	}))
	defer lineage.Close()
	home := t.TempDir()
	settings := fmt.Sprintf(`[core]
xcom_backend = backends.Files
[api]
secret_key = only-in-the-file
[database]
sql_alchemy_conn = sqlite:///%s/airflow.db
[secrets]
backend = backends.Vault
backend_kwargs = {"stage": "prod"}
[openlineage]
transport = {"type": "http", "url": %q}
execution_timeout = 600
`, home, lineage.URL)
	if err := os.WriteFile(filepath.Join(home, "airflow.cfg"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}

	s := start(t, harness.Options{Env: []string{"AIRFLOW_HOME=" + home}}, "backends")
	run := s.Trigger("backends", nil)
	run.Expect("success")
	s.returns(run, map[string]string{"make": `"make.-1.return_value.json"`})
	s.holds(run.Log("make", 1), "the password is ***\n", "the key is ***\n", "the host is made-here\n")
	s.holds(run.Log("join", 1), "joined: PROD GREEN\n")
	if left, _ := os.ReadDir(home); len(left) != 1 {
		t.Errorf("Airflow has written to its home: %v", left)
	}

	var want []string
	for _, task := range []string{"join", "make", "shout", "shout"} {
		want = append(want, "backends."+task+" COMPLETE", "backends."+task+" START")
	}
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(slices.Sorted(slices.Values(events)), slices.Sorted(slices.Values(want))) {
		t.Errorf("OpenLineage sent %q; the log is:\n%s", events, run.Log("make", 1))
	}
}
