// Run by ../../clients_test.go, as a module of its own, against a real server.
package pipeline

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T) *baram.Client {
	c := must(baram.New(os.Getenv("BARAM_SERVER"), ""))
	must(c.SignIn(t.Context(), "admin", os.Getenv("BARAM_PASSWORD")))
	must(c.Upload(t.Context(), map[string][]byte{
		"greet.yaml": must(os.ReadFile("greet.yaml")), "held.yaml": must(os.ReadFile("held.yaml")), "lib/인사.txt": []byte("안녕 "),
	}, nil))
	return c
}

func TestRunIsTriggeredAwaitedAndRead(t *testing.T) {
	c, ctx, date := connect(t), t.Context(), api.At(time.Date(2026, 1, 31, 6, 0, 0, 0, time.UTC))
	run := must(c.TriggerAndWait(ctx, "greet", api.TriggerDAGRun{DagRunID: new("a+b:c"), LogicalDate: &date, Conf: []byte(`{"name": "Ada"}`)}))
	var log strings.Builder
	err := c.FollowLog(ctx, baram.Try{DagID: "greet", RunID: run.DagRunID, TaskID: "hello", Number: 1}, &log)
	if err != nil || run.State != api.DagStateSuccess || !strings.Contains(log.String(), "안녕 Ada") {
		t.Errorf("%v, %s, %s", err, run.State, &log)
	}
	if failed := must(c.TriggerAndWait(ctx, "greet", api.TriggerDAGRun{Conf: []byte(`{"code": 3}`)})); failed.State != api.DagStateFailed {
		t.Error(failed.State)
	}
	if found := must(c.GetDagRuns(ctx, "greet", &api.GetDagRunsParams{ExecutionDateLte: &date, State: &[]string{"success", "failed"}})); found.TotalEntries != 1 {
		t.Error(found)
	}
}

func TestResultsComeWithTheRun(t *testing.T) {
	c, ctx := connect(t), t.Context()
	run := must(c.TriggerAndWait(ctx, "greet", api.TriggerDAGRun{Conf: []byte(`{"name": "Ada"}`)}, "hello"))
	if got := string(run.Results["hello"]); got != `"안녕 Ada"` {
		t.Error(got)
	}
	_, refused := c.TriggerAndWait(ctx, "greet", api.TriggerDAGRun{DagRunID: new("never")}, "helo")
	_, missing := c.GetDagRun(ctx, "greet", "never", nil)
	if baram.StatusOf(refused) != http.StatusBadRequest || baram.StatusOf(missing) != http.StatusNotFound {
		t.Error(refused, missing)
	}
}

func TestDownloadedVersionIsUploadedUnchanged(t *testing.T) {
	c := connect(t)
	archive := must(c.Download(t.Context(), "greet", 1))
	if dags := must(c.Upload(t.Context(), map[string][]byte{"greet.tar.gz": archive}, nil)).Dags; len(dags) != 1 || dags[0].Changed {
		t.Error(dags)
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTriggerWhoseAnswerIsLostMakesOneRun(t *testing.T) {
	c, sent := connect(t), 0
	c.HTTP = &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		response, err := http.DefaultTransport.RoundTrip(r)
		sent++
		if sent == 1 {
			return nil, io.EOF
		}
		return response, err
	})}
	if _, err := c.Trigger(t.Context(), "greet", api.TriggerDAGRun{DagRunID: new("once")}, ""); err != nil || sent != 2 {
		t.Error(err, sent)
	}
}

type writer func(text string)

func (f writer) Write(p []byte) (int, error) { f(string(p)); return len(p), nil }

func TestStreamsResumeWhereTheyBroke(t *testing.T) {
	c, ctx, file, log := connect(t), t.Context(), filepath.Join(t.TempDir(), "go"), ""
	var bodies []io.Closer
	c.HTTP = &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		response := must(http.DefaultTransport.RoundTrip(r))
		bodies = append(bodies, response.Body)
		return response, nil
	})}
	var seen []string
	for event, err := range c.Events(ctx, &api.GetEventsParams{DagID: new("held"), Type: &[]api.EventType{api.EventTypeDagRun}}) {
		if must(event, err).Type != baram.Reset {
			seen = append(seen, *event.State)
			if *event.State == "success" {
				break
			}
			continue
		}
		seen = append(seen, "reset")
		must(c.Trigger(ctx, "held", api.TriggerDAGRun{DagRunID: new("live"), Conf: []byte(`{"file": "` + file + `"}`)}, ""))
		must(0, c.FollowLog(ctx, baram.Try{DagID: "held", RunID: "live", TaskID: "hold", Number: 1}, writer(func(text string) {
			log += text
			if strings.Contains(text, "before1") {
				for _, body := range bodies {
					body.Close()
				}
				must(0, os.WriteFile(file, nil, 0o600))
			}
		})))
	}
	if strings.Count(log, "before1") != 1 || !strings.Contains(log, "after2") || seen[0] != "reset" || slices.Contains(seen[1:], "reset") {
		t.Error(log, seen)
	}
}

func TestPausedDAGEndsTheWait(t *testing.T) {
	c := connect(t)
	must(c.PatchDag(t.Context(), "held", &api.PatchDagParams{UpdateMask: &[]string{"is_paused"}}, api.DAGPatch{IsPaused: true}))
	if _, err := c.TriggerAndWait(t.Context(), "held", api.TriggerDAGRun{}); !errors.Is(err, baram.ErrPaused) {
		t.Error(err)
	}
}

func TestRefusalHasItsStatusAndItsFindings(t *testing.T) {
	_, err := connect(t).Upload(t.Context(), map[string][]byte{"bad.yaml": []byte("dag_id: bad\ntasks: [{task_id: a, operator: empty}]\nshedule: none")}, nil)
	if refusal, ok := errors.AsType[*baram.Error](err); !ok || refusal.Status != http.StatusBadRequest || refusal.Findings[0].Line != 3 {
		t.Error(err)
	}
}
