//go:build kubernetes

package kubernetes

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestAPodIsTheTemplateWithTheTasksChanges(t *testing.T) {
	t.Parallel()
	n, template := newNamespace(t), filepath.Join(t.TempDir(), "pod.yaml")
	err := os.WriteFile(template, []byte(`
kind: Pod
spec:
  containers:
    - name: anything
      env: [{name: KEPT, value: template}, {name: CHANGED, value: template}]
      resources: {requests: {cpu: 10m}}
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	s := n.serve("--kubernetes-pod-template", template, "--kubernetes-image", "localhost/absent:1")
	s.Upload(`
dag_id: Shaped_DAG
tasks:
  - task_id: pod
    operator: bash
    bash_command: '` + gate + `; echo "$KEPT $CHANGED $ADDED"'
    executor_config:
      image: ` + image + `
      env: {CHANGED: "$(KEPT)$$"}
      resources: {requests: {cpu: 0.02}, limits: {memory: 300Mi}}
      node_selector: {kubernetes.io/hostname: node}
      pod_override: {spec: {containers: [{name: base, env: [{name: ADDED, value: override}]}]}}
  - {task_id: here, operator: bash, executor: local, bash_command: hostname}
`)
	run := s.Trigger("Shaped_DAG", nil)
	pod := n.running("dag_id=Shaped_DAG,task_id=pod,try_number=1")
	manifest := n.kubectl("", "get", "pod", pod, "-o", "yaml")
	expectText(t, "the pod", manifest, "cpu: 20m", "memory: 300Mi", "kubernetes.io/hostname: node")
	token, err := base64.StdEncoding.DecodeString(n.kubectl("", "get", "secret", pod, "-o", "jsonpath={.data.token}"))
	if err != nil || len(token) == 0 || strings.Contains(manifest, string(token)) {
		t.Errorf("the token must be in the secret, and not in the pod: %v", err)
	}
	n.open(pod)
	run.Expect("success")
	if got := run.Result("pod"); got != "template $(KEPT)$$ override" {
		t.Errorf("the pod's variables are %q", got)
	}
	if machine, _ := os.Hostname(); run.Task("pod")["hostname"] != pod || run.Result("here") != machine {
		t.Errorf("the tasks ran on %v and %v", run.Task("pod")["hostname"], run.Result("here"))
	}
	n.awaitNone("pods")
	n.awaitNone("secrets")
}

func TestWhatTheClusterDoesToAPodIsTheStatedReason(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := n.serve("--heartbeat-timeout", "10m") // No reason may come from silence.
	registry := httptest.NewServer(http.NotFoundHandler())
	defer registry.Close()
	absent := registry.Listener.Addr().String() + "/absent:1"
	s.Upload(`
dag_id: fates
default_args: {operator: bash, bash_command: "echo begun; sleep 600"}
tasks:
  - {task_id: hungry, bash_command: "python3 -c 'b\"x\" * (1 << 30)'", executor_config: {resources: {limits: {memory: 128Mi}}}}
  - {task_id: no_image, executor_config: {image: "` + absent + `"}}
  - {task_id: no_baram, executor_config: {image: "busybox:local"}}
  - {task_id: misspelt, executor_config: {pod_override: {spec: {nodeSelecter: {a: b}}}}}
  - {task_id: evicted}
  - {task_id: deleted}
`)
	run := s.Trigger("fates", nil)
	for _, task := range []string{"evicted", "deleted"} {
		run.Await(task, "running")
		harness.Eventually(t, task+" to begin", func() bool { return strings.Contains(run.Log(task, 1), "\nbegun\n") })
	}
	victim := n.running("task_id=evicted")
	n.kubectl(fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, victim),
		"create", "--raw", "/api/v1/namespaces/"+n.name+"/pods/"+victim+"/eviction", "-f", "-")
	n.kubectl("", "delete", "pod", "--wait=false", n.running("task_id=deleted"))

	expectFailure(t, run, "hungry", "OOMKilled")
	expectFailure(t, run, "no_image", "cannot be pulled", "ErrImagePull", absent)
	expectFailure(t, run, "no_baram", "could not start its command")
	expectFailure(t, run, "misspelt", "refused", "nodeSelecter")
	expectFailure(t, run, "evicted", victim+" was evicted")
	expectFailure(t, run, "deleted", "was deleted")
	n.awaitNone("pods")
}

func TestAPodThatFitsNoNodeSaysSoAndFailsInTheEnd(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := n.serve("--kubernetes-start-timeout", "10m")
	s.Upload(`{dag_id: picky, tasks: [{task_id: t, operator: bash, bash_command: "true", executor_config: {node_selector: {disk: none}}}]}`)
	cancelled := s.Trigger("picky", nil)
	awaitReason(t, s, cancelled, "t", "cannot be scheduled")
	s.Must(http.MethodPost, cancelled.Path+"/cancel", nil)
	n.awaitNone("pods")

	run := s.Trigger("picky", nil)
	awaitReason(t, s, run, "t", "cannot be scheduled")
	s.Stop()
	s.Options.Flags = append(s.Options.Flags, "--kubernetes-start-timeout", "1s")
	s.Start()
	expectFailure(t, run, "t", "Unschedulable", "node affinity/selector")
	n.awaitNone("pods")
}

func TestAFullQuotaCostsNoTry(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.setQuota("pods", "1")
	n.kubectl("", "run", "other", "--image", "busybox:local", "--image-pull-policy", "Never")
	s := n.serve()
	s.Upload(`{dag_id: patient, tasks: [{task_id: t, operator: bash, bash_command: "true"}]}`)
	run := s.Trigger("patient", nil)
	awaitReason(t, s, run, "t", "exceeded quota")
	n.kubectl("", "delete", "pod", "other", "--grace-period=1")
	run.Expect("success")
}

func TestAPodLargerThanTheWholeQuotaFails(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.setQuota("memory", "64Mi")
	s := n.serve()
	s.Upload(`{dag_id: large, tasks: [
		{task_id: t, operator: bash, bash_command: "true", executor_config: {resources: {requests: {memory: 65Mi}}}}]}`)
	expectFailure(t, s.Trigger("large", nil), "t", "requested: memory=65Mi", "limited: memory=64Mi")
}

func TestANewLeaderAdoptsItsOwnPodsAlone(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	const document = `{dag_id: %s, default_args: {operator: bash, bash_command: '` + gate + `; echo $HOSTNAME'}, tasks: [%s]}`
	s, neighbour := n.serve("--heartbeat-timeout", "10m"), n.serve("--heartbeat-timeout", "10m")
	s.Upload(fmt.Sprintf(document, "ours", "{task_id: adopted}, {task_id: vanished}"))
	neighbour.Upload(fmt.Sprintf(document, "theirs", "{task_id: other}"))
	run, theirs := s.Trigger("ours", nil), neighbour.Trigger("theirs", nil)
	run.Await("adopted", "running")
	run.Await("vanished", "running")
	theirs.Await("other", "running")
	adopted, other := n.running("task_id=adopted"), n.running("task_id=other")

	s.Kill()
	n.kubectl("", "delete", "pod", "--grace-period=1", n.running("task_id=vanished"))
	s.Start()
	expectFailure(t, run, "vanished", "was deleted")
	n.open(adopted)
	run.Await("adopted", "success")
	n.open(other)
	theirs.Expect("success")
	if run.Result("adopted") != adopted || theirs.Result("other") != other {
		t.Errorf("the tasks ended in %v and %v", run.Result("adopted"), theirs.Result("other"))
	}
	n.awaitNone("pods")
}

func TestPodsOutliveTheLeaderThatMadeThem(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	database, second := testdb.Database{URL: testdb.PostgresURL(t)}, n.flags()
	leader := harness.Start(t, harness.Options{Database: database, Flags: n.flags("--kubernetes-server-url", "http://"+second[1])})
	follower := harness.Start(t, harness.Options{Database: database, Flags: second})
	follower.Upload(`
dag_id: failover
tasks:
  - {task_id: before, operator: bash, bash_command: '` + gate + `; echo $HOSTNAME'}
  - {task_id: after, operator: bash, bash_command: 'true', upstream: [before]}
`)
	run := follower.Trigger("failover", nil)
	run.Await("before", "running")
	pod := n.running("task_id=before")
	leader.Kill()
	harness.Eventually(t, "the follower to lead", follower.Leads)
	n.open(pod)
	run.Expect("success")
	if got := run.Result("before"); got != pod {
		t.Errorf("the task began in %s, and ended in %v", pod, got)
	}
	n.awaitNone("pods")
}

func TestAServerWithBadSettingsForPodsDoesNotStart(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	for want, flags := range map[string][]string{
		"kubernetes_image":      {"--kubernetes-image", ""},
		"manifest of a Pod":     {"--kubernetes-pod-template", harness.Root("examples", "etl.yaml")},
		"no such file":          {"--kubernetes-config", filepath.Join(t.TempDir(), "absent")},
		"elsewhere":             {"--kubernetes-context", "elsewhere"},
		"kubernetes_server_url": {"--listen", "127.0.0.1:0"},
	} {
		expectText(t, "the refusal", fmt.Sprint(harness.New(t, harness.Options{Flags: n.flags(flags...)}).TryStart()), want)
	}
}
