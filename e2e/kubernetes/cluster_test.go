//go:build kubernetes

// Package kubernetes runs real pods, from the image that the Dockerfile builds. scripts/test-deployment starts it, inside
// scripts/with-kubernetes.
package kubernetes

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

const image = "localhost/baram:test"

// gate is a command that waits for namespace.open.
const gate = "until [ -e /tmp/open ]; do sleep 0.1; done"

// namespace is one test's part of the cluster.
type namespace struct {
	*testing.T
	name string
}

func newNamespace(t *testing.T) namespace {
	t.Helper()
	// Anywhere else, kubectl could find somebody's real cluster.
	if os.Getenv("BARAM_K8S_HOST") == "" {
		t.Fatal("run these tests with scripts/test-deployment")
	}
	n := namespace{t, "test-" + strings.ToLower(rand.Text()[:8])}
	n.kubectl("", "create", "namespace", n.name)
	n.awaitServiceAccount()
	t.Cleanup(n.showOnFailure)
	return n
}

func (n namespace) awaitServiceAccount() {
	n.Helper()
	harness.Eventually(n, "the namespace's service account", func() bool { return len(n.list("serviceaccounts")) > 0 })
}

func (n namespace) showOnFailure() {
	if n.Failed() {
		output, _ := n.try("", "get", "pods")
		warnings, _ := n.try("", "get", "events", "--field-selector", "type=Warning,reason!=MissingClusterDNS")
		n.Log(output, "\n", warnings)
	}
}

func (n namespace) try(input string, args ...string) (string, error) {
	cmd := exec.Command("kubectl", append([]string{"--namespace", n.name}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (n namespace) kubectl(input string, args ...string) string {
	n.Helper()
	output, err := n.try(input, args...)
	if err != nil {
		n.Fatalf("kubectl %s: %v\n%s", args, err, output)
	}
	return output
}

// list returns names, and takes a moment, so that waiting with it leaves the cluster some processor time.
func (n namespace) list(kind string, flags ...string) []string {
	n.Helper()
	defer time.Sleep(300 * time.Millisecond)
	return strings.Fields(n.kubectl("", append([]string{"get", kind, "-o", "jsonpath={.items[*].metadata.name}"}, flags...)...))
}

// running waits for a task's pod to run, and returns its name.
func (n namespace) running(labels string) string {
	n.Helper()
	var names []string
	harness.Eventually(n, "a running pod with "+labels, func() bool {
		names = n.list("pods", "--selector", labels, "--field-selector", "status.phase=Running")
		return len(names) > 0
	})
	return names[0]
}

func (n namespace) open(pod string) {
	n.Helper()
	// Its own status is lost if the pod ends first, and the test sees whether it worked.
	_, _ = n.try("", "exec", pod, "--", "touch", "/tmp/open")
}

// setQuota limits one resource, and waits until the limit is in force.
func (n namespace) setQuota(resource, amount string) {
	n.Helper()
	n.kubectl("", "create", "quota", "limit", "--hard", resource+"="+amount)
	n.kubectl("", "wait", "quota/limit", "--for", "jsonpath={.status.used."+resource+"}", "--timeout", "2m")
}

func (n namespace) awaitNone(kind string) {
	n.Helper()
	harness.Eventually(n, "the "+kind+" to go", func() bool { return len(n.list(kind)) == 0 })
}

// flags set a server up for the Kubernetes executor, at an address that its pods reach.
func (n namespace) flags(more ...string) []string {
	return append([]string{
		"--listen", fmt.Sprintf("%s:%d", os.Getenv("BARAM_K8S_HOST"), testdb.FreePort(n)),
		"--executor", "KubernetesExecutor", "--kubernetes-image", image, "--kubernetes-namespace", n.name,
		"--python", harness.Root(".tools", "pods", "bin", "python"), "--install-packages=false", // There is no index to install from.
	}, more...)
}

func (n namespace) serve(flags ...string) *harness.Server {
	n.Helper()
	return harness.Start(n, harness.Options{Flags: n.flags(flags...)})
}

// expectFailure checks a task's stated reason, in its record and in its log.
func expectFailure(t *testing.T, run harness.Run, taskID string, parts ...string) {
	t.Helper()
	run.Await(taskID, "failed")
	for _, text := range []string{run.Task(taskID).String("error"), run.Log(taskID, 1)} {
		expectText(t, taskID, text, parts...)
	}
}

func expectText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func awaitReason(t *testing.T, s *harness.Server, run harness.Run, taskID, reason string) {
	t.Helper()
	harness.Eventually(t, taskID+" to wait for "+reason, func() bool {
		return strings.Contains(s.Must(http.MethodGet, run.Path+"/taskInstances/"+taskID+"/dependencies", nil).Body, reason)
	})
}
