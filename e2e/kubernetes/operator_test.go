//go:build kubernetes

package kubernetes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// servePods starts a server on the local executor that knows the cluster only through a connection.
func servePods(n namespace, tasks string) *harness.Server {
	n.Helper()
	kubeconfig, err := os.ReadFile(os.Getenv("KUBECONFIG"))
	if err != nil {
		n.Fatal(err)
	}
	extra, _ := json.Marshal(harness.Object{"kube_config": string(kubeconfig), "namespace": n.name})
	s := harness.Start(n, harness.Options{Env: []string{"KUBECONFIG=" + os.DevNull}})
	conn := harness.Object{"connection_id": "kubernetes_default", "conn_type": "kubernetes", "extra": string(extra)}
	if tried := s.Must(http.MethodPost, "/connections/test", conn); tried.Object["status"] != true {
		n.Fatal(tried.Body)
	}
	s.Must(http.MethodPost, "/connections", conn)
	s.Upload(`
dag_id: pods
default_args: {operator: kubernetes_pod, image: "busybox:local", image_pull_policy: Never, cmds: [sh, -c]}
tasks:` + tasks)
	return s
}

func TestTheOperatorStreamsTheLogAndTakesTheResult(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := servePods(n, `
  - task_id: t
    env_vars: {NOTE: "{{ dag_run.conf.note }}", HIDDEN: seen}
    arguments:
      - |
        echo "note: $NOTE"
        `+gate+`
        seq 30000; head -c 40000 /dev/zero | tr '\0' x; echo
        echo '{"rows": 7}' > /airflow/xcom/return.json
`)
	const note = `$(HIDDEN) $$ "서울"`
	run := s.Trigger("pods", harness.Object{"conf": harness.Object{"note": note}})
	pod := n.running("task_id=t")
	harness.Eventually(t, "the first line, while the pod runs", func() bool { return strings.Contains(run.Log("t", 1), "\nnote: "+note+"\n") })
	n.open(pod)
	run.Expect("success")
	var want strings.Builder
	for i := range 30000 {
		fmt.Fprintln(&want, i+1)
	}
	log := run.Log("t", 1)
	if !strings.Contains(log, note+"\n"+want.String()+strings.Repeat("x", 40000)+"\n[") || strings.Count(log, "note: ") != 1 {
		t.Errorf("the log does not have each line once; its %d bytes end in:\n%s", len(log), log[max(0, len(log)-500):])
	}
	if got := fmt.Sprint(run.Result("t")); got != "map[rows:7]" {
		t.Errorf("the result is %s", got)
	}
	n.awaitNone("pods")
}

func TestTheOperatorStatesHowItsPodEnded(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := servePods(n, `
  - {task_id: kept, arguments: ["echo why; exit 3"], on_finish_action: delete_succeeded_pod}
  - {task_id: skipped, arguments: ["exit 4"], skip_on_exit_code: 4}
  - {task_id: too_much, arguments: ["head -c 5000 /dev/zero | tr '\\0' 1 > /airflow/xcom/return.json"]}
  - {task_id: no_image, image: "localhost/absent:1", on_finish_action: keep_pod}
  - {task_id: no_node, node_selector: {disk: none}, startup_timeout_seconds: 10}
  - {task_id: slow, arguments: ["trap exit TERM; sleep 600 & wait"], execution_timeout: 10s}
`)
	run := s.Trigger("pods", nil)
	expectFailure(t, run, "kept", "exited with code 3")
	expectText(t, "the log", run.Log("kept", 1), "\nwhy\n")
	run.Await("skipped", "skipped")
	expectFailure(t, run, "too_much", "less than 4096 bytes")
	expectFailure(t, run, "no_image", "cannot be pulled")
	expectFailure(t, run, "no_node", "after 10s")
	expectFailure(t, run, "slow", "timed out")
	harness.Eventually(t, "only the kept pod to be left", func() bool {
		left := n.list("pods")
		return len(left) == 1 && strings.HasPrefix(left[0], "kept-")
	})
}

func TestAResultThatKubernetesCutsFailsTheTask(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	const helper = `image: "busybox:local", command: ["true"]`
	const others = `{spec: {containers: [{name: base}, {name: a, ` + helper + `}, {name: b, ` + helper + `}],
      initContainers: [{name: c, ` + helper + `}]}}`
	const write = `head -c %d /dev/zero | tr '\\0' 1 > /airflow/xcom/return.json`
	s := servePods(n, fmt.Sprintf(`
  - {task_id: cut, arguments: ["`+write+`"], pod_template_dict: `+others+`}
  - {task_id: whole, arguments: ["`+write+`"], pod_template_dict: `+others+`}
`, 3500, 3071))
	run := s.Trigger("pods", nil)
	expectFailure(t, run, "cut", "less than 3072 bytes")
	run.Await("whole", "success")
}

func TestTheOperatorDoesNotWaitForAQuotaThatIsTooSmall(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.setQuota("memory", "64Mi")
	s := servePods(n, `
  - {task_id: t, arguments: ["true"], container_resources: {requests: {memory: 65Mi}}, startup_timeout_seconds: 3600}
`)
	expectFailure(t, s.Trigger("pods", nil), "t", "requested: memory=65Mi", "limited: memory=64Mi")
}

func TestARetryStopsThePodThatADeadRunnerLeft(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := servePods(n, `
  - {task_id: t, retries: 1, retry_delay: 0, arguments: ["trap exit TERM; `+gate+`"]}
`)
	run := s.Trigger("pods", nil)
	first := n.running("try_number=1")
	s.Kill()
	s.Start()
	second := n.running("try_number=2")
	if slices.Contains(n.list("pods", "--field-selector", "status.phase=Running"), first) {
		t.Error("both tries run")
	}
	n.open(second)
	run.Expect("success")
	n.awaitNone("pods")
}
