package triggers_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// A kill costs a try only while the task itself runs, so these tasks have retries.
const askingDAG = `
dag_id: asks
max_active_runs: 100
deadline: {after: 200ms, reference: queued}
tasks: [{task_id: ask, operator: approval, subject: "Go?", retries: 100, retry_delay: 0}]`

// inbox holds, for each event, the ids of the webhooks that have announced it. A repeated delivery has the same id.
type inbox struct {
	mu  sync.Mutex
	ids map[string][]string
}

func (in *inbox) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	var event struct {
		Type string
		Data harness.Object
	}
	if json.NewDecoder(r.Body).Decode(&event) != nil {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	name, id := fmt.Sprint(event.Type, " ", event.Data["dag_run_id"], " ", event.Data["try_number"]), r.Header.Get("webhook-id")
	if !slices.Contains(in.ids[name], id) {
		in.ids[name] = append(in.ids[name], id)
	}
}

func (in *inbox) count(name string) int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.ids[name])
}

func TestKillingTheServerLosesNoWait(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		const kills = 6
		s := airflow2(t).start(t, harness.Options{Database: database})
		heard := &inbox{ids: map[string][]string{}}
		receiver := httptest.NewServer(heard)
		t.Cleanup(receiver.Close)
		s.Must(http.MethodPost, "/webhooks", harness.Object{"url": receiver.URL, "types": []string{"task.awaiting_input", "dag_run.late"}})
		s.Upload(askingDAG)
		patient := s.Trigger("restarted", nil)
		patient.Await("a", "deferred")

		// Each kill lands somewhere among a deferral, an event, a question, a deadline and an answer.
		random := rand.New(rand.NewPCG(1, 2))
		for n := range kills {
			if n > 0 {
				s.answerOnceLate(heard, fmt.Sprint("r", n-1))
			}
			for _, dagID := range []string{"brief", "asks"} {
				s.Trigger(dagID, harness.Object{"dag_run_id": fmt.Sprint("r", n)})
			}
			time.Sleep(time.Duration(random.IntN(600)) * time.Millisecond)
			s.Kill()
			s.Start()
		}
		s.answerOnceLate(heard, fmt.Sprint("r", kills-1))

		s.touch("restarted.a.go")
		patient.Expect("success")
		s.hasNoted("restarted.a.resumed", "1")
		for n := range kills {
			s.checkWaitsOf(fmt.Sprint("r", n))
		}
		harness.Eventually(t, "the webhooks", func() bool { return s.Get("/webhookDeliveries?state=pending").Int("total_entries") == 0 })
		for name := range heard.ids {
			if count := heard.count(name); count != 1 {
				t.Errorf("%s was announced %d times", name, count)
			}
		}
	})
}

// answerOnceLate answers a run's question, once both that and the run's deadline have been announced.
func (s site) answerOnceLate(heard *inbox, runID string) {
	run := s.Run("asks", runID)
	run.Await("ask", "deferred")
	asked := fmt.Sprint("task.awaiting_input ", runID, " ", run.Task("ask")["try_number"])
	harness.Eventually(s.t, "the webhooks of "+runID, func() bool {
		return heard.count(asked) > 0 && heard.count("dag_run.late "+runID+" <nil>") > 0
	})
	s.Must(http.MethodPost, run.Path+"/taskInstances/ask/approval", harness.Object{"chosen_options": []string{"Approve"}})
}

func (s site) checkWaitsOf(runID string) {
	s.Run("brief", runID).Expect("success")
	resumed := s.noted("brief." + runID + ".resumed")
	if len(resumed) == 0 || len(slices.Compact(slices.Clone(resumed))) != len(resumed) {
		s.t.Errorf("%s was resumed in the tries %v", runID, resumed)
	}
	run := s.Run("asks", runID)
	run.Expect("success")
	s.holds(fmt.Sprint(run.Result("ask")), "Approve", "admin")
}
