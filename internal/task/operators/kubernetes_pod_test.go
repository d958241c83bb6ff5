package operators_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
)

// podServer stands in for the Kubernetes API, for the faults that a real cluster cannot be made to have. It has one pod,
// which runs until it is watched and its log has been asked for.
// e2e/kubernetes has the tests on real pods.
type podServer struct {
	// log answers the requests for the log, which are counted from 1.
	log func(w http.ResponseWriter, r *http.Request, count int)
	// silentWatch keeps the pod's end from those who watch it.
	silentWatch bool
	// single, if set, answers in place of the server when the pod itself is read or deleted.
	single http.HandlerFunc

	name     atomic.Value
	requests atomic.Int32
	watched  chan struct{}
	exited   chan struct{}
}

func (s *podServer) pod() string {
	state := `{"running": {}}`
	select {
	case <-s.exited:
		state = `{"terminated": {"exitCode": 0}}`
	default:
	}
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %q, "resourceVersion": "1"},
		"status": {"containerStatuses": [{"name": "base", "state": %s}]}}`, s.name.Load(), state)
}

func (s *podServer) listOrWatch(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.FormValue("sendInitialEvents") != "":
		w.WriteHeader(http.StatusBadRequest)
	case r.FormValue("watch") != "":
		s.watched <- struct{}{}
		_ = http.NewResponseController(w).Flush()
		if !s.silentWatch {
			select {
			case <-s.exited:
				fmt.Fprintf(w, `{"type": "MODIFIED", "object": %s}`, s.pod())
				_ = http.NewResponseController(w).Flush()
			case <-r.Context().Done():
			}
		}
		<-r.Context().Done()
	case s.name.Load() == nil:
		fmt.Fprint(w, `{"apiVersion": "v1", "kind": "PodList", "items": []}`)
	default:
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "1"}, "items": [%s]}`, s.pod())
	}
}

// run runs a task against the server.
func (s *podServer) run(t *testing.T) runnertest.Report {
	b := s.start(t)
	return b.Run(b.Task("operator: kubernetes_pod, image: any, execution_timeout: 1m"))
}

// start returns a bench that has the server as its cluster. With no log to give, the pod does not end by itself.
func (s *podServer) start(t *testing.T) *runnertest.Bench {
	s.exited = make(chan struct{})
	s.watched = make(chan struct{}, 100)
	exit := sync.OnceFunc(func() {
		<-s.watched
		close(s.exited)
	})
	const pods = "/api/v1/namespaces/default/pods"
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+pods, s.listOrWatch)
	routes.HandleFunc("POST "+pods, func(w http.ResponseWriter, r *http.Request) {
		var manifest struct{ Metadata struct{ Name string } }
		_ = json.NewDecoder(r.Body).Decode(&manifest)
		s.name.Store(manifest.Metadata.Name)
		fmt.Fprint(w, s.pod())
	})
	routes.HandleFunc(pods+"/{name}", func(w http.ResponseWriter, r *http.Request) {
		if s.single != nil {
			s.single(w, r)
			return
		}
		fmt.Fprint(w, s.pod())
	})
	routes.HandleFunc(pods+"/{name}/log", func(w http.ResponseWriter, r *http.Request) {
		if s.log == nil {
			return
		}
		exit()
		s.log(w, r, int(s.requests.Add(1)))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	b := newBench(t)
	b.Connections["kubernetes_default"] = clusterConnection(server.URL, "")
	return b
}

func clusterConnection(address, moreExtras string) protocol.Connection {
	config := `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": "` + address + `"}}]}`
	return protocol.Connection{Type: "kubernetes", Extra: `{"kube_config": ` + quote(config) + moreExtras + `}`}
}

// stamped writes a line of a log as the kubelet does.
func stamped(nanosecond int, text string) string {
	return fmt.Sprintf("2024-03-10T00:00:00.%09dZ %s\n", nanosecond, text)
}

func expectPodOutput(t *testing.T, report runnertest.Report, want string) {
	t.Helper()
	report.Succeeds(t, "")
	if !strings.Contains(report.Log, "in the namespace default\n"+want+"[") || strings.Contains(report.Log, "WARNING") {
		t.Errorf("the log is:\n%s", report.Log)
	}
}

func TestPodLogIsWholeWhereverItsStreamBreaks(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 10000)
	// The runtime stamps a line before it writes it, so stdout's and stderr's times may be equal, or out of order.
	whole := stamped(5, "one") + stamped(5, "two") + stamped(3, "three") + stamped(7, long) + stamped(8, "") + stamped(9, "last")
	for name, cut := range map[string]int{
		"in a time":                    12,
		"in a line":                    strings.Index(whole, "ne\n"),
		"between equal times":          len(stamped(5, "one")),
		"before an earlier time":       2 * len(stamped(5, "one")),
		"after an earlier time":        2*len(stamped(5, "one")) + len(stamped(3, "three")),
		"in a long line":               9000,
		"before the last line's break": len(whole) - 1,
		"at the end":                   len(whole),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := &podServer{log: func(w http.ResponseWriter, _ *http.Request, count int) {
				if count == 1 {
					fmt.Fprint(w, whole[:cut])
				} else {
					fmt.Fprint(w, whole)
				}
			}}
			expectPodOutput(t, server.run(t), "one\ntwo\nthree\n"+long+"\n\nlast\n")
		})
	}
}

func TestPodEndIsNoticedThroughSilence(t *testing.T) {
	t.Parallel()
	for name, silentWatch := range map[string]bool{"of the log": false, "of the log and the watch": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := &podServer{silentWatch: silentWatch, log: func(w http.ResponseWriter, r *http.Request, count int) {
				fmt.Fprint(w, stamped(1, "first"))
				if count == 1 {
					_ = http.NewResponseController(w).Flush()
					<-r.Context().Done()
					return
				}
				fmt.Fprint(w, stamped(2, "last"))
			}}
			expectPodOutput(t, server.run(t), "first\nlast\n")
		})
	}
}

func TestPodLogIsAskedForAgainAfterTheEnd(t *testing.T) {
	t.Parallel()
	server := &podServer{log: func(w http.ResponseWriter, _ *http.Request, count int) {
		if count == 2 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		fmt.Fprint(w, stamped(1, "first"))
		if count > 2 {
			fmt.Fprint(w, stamped(2, "last"))
		}
	}}
	expectPodOutput(t, server.run(t), "first\nlast\n")
}

func TestPodLogSaysWhenTheNodeHasDroppedLines(t *testing.T) {
	t.Parallel()
	for want, second := range map[string]string{
		"rotated":            stamped(9, "newest"),
		"unable to retrieve": "unable to retrieve container logs for containerd://1f",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			server := &podServer{log: func(w http.ResponseWriter, _ *http.Request, count int) {
				if count == 1 {
					fmt.Fprint(w, stamped(1, "first"))
				} else {
					fmt.Fprint(w, second)
				}
			}}
			report := server.run(t)
			report.Succeeds(t, "")
			if !strings.Contains(report.Log, "lines may be missing") || !strings.Contains(report.Log, want) {
				t.Errorf("the log is:\n%s", report.Log)
			}
		})
	}
}

func TestPodConnectionThatSaysInClusterUsesNoKubeconfig(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	b := newBench(t)
	b.Connections["kubernetes_default"] = clusterConnection(server.URL, `, "in_cluster": true`)
	b.Run(b.Task("operator: kubernetes_pod, image: any, startup_timeout_seconds: 1")).Fails(t, "only one of in_cluster")
}

func TestAStoppedTaskEndsOnlyWhenItsPodHas(t *testing.T) {
	t.Parallel()
	var deletes, readsAfter atomic.Int32
	server := &podServer{}
	// The first request to delete the pod fails. After the second, the pod is read once more while it runs.
	server.single = func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodDelete && deletes.Add(1) == 1:
			w.WriteHeader(http.StatusBadGateway)
		case r.Method == http.MethodGet && deletes.Load() > 1 && readsAfter.Add(1) > 1:
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, server.pod())
		}
	}
	b := server.start(t)
	a := b.Task("operator: kubernetes_pod, image: any")
	launch, wait := b.Start(a)
	b.Await(a.Ref, func(r runnertest.Report) bool { return strings.Contains(r.Log, "Created the pod") })
	launch.Stop("cancelled")
	report := wait()
	report.Fails(t, "cancelled")
	if deletes.Load() != 2 || readsAfter.Load() != 2 {
		t.Errorf("the task ended after %d deletes and %d reads; the log is:\n%s", deletes.Load(), readsAfter.Load(), report.Log)
	}
}
