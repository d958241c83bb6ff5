//go:build kubernetes

package kubernetes

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// overlay changes only what this cluster needs: an address for the server, as Services lead nowhere.
const overlay = `
resources: [base]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: baram, namespace: baram}
      spec: {template: {spec: {containers: [{name: baram, env: [
        {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}},
        {name: BARAM_KUBERNETES_SERVER_URL, value: "http://$(POD_IP):8080"}]}]}}}
`

// forPods returns a URL at which pods reach a service on loopback.
func forPods(t *testing.T, address string) string {
	t.Helper()
	service, _ := url.Parse(address)
	listener, err := net.Listen("tcp", os.Getenv("BARAM_K8S_HOST")+":0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for in, err := listener.Accept(); err == nil; in, err = listener.Accept() {
			if out, err := net.Dial("tcp", service.Host); err == nil {
				go pass(in, out)
				go pass(out, in)
			}
		}
	}()
	return strings.Replace(address, service.Host, listener.Addr().String(), 1)
}

func TestTheManifestsRunTwoReplicasWithLeastPrivilege(t *testing.T) {
	t.Parallel()
	newNamespace(t)
	n, tasks, folder := namespace{t, "baram"}, namespace{t, "baram-tasks"}, t.TempDir()
	t.Cleanup(n.showOnFailure)
	t.Cleanup(tasks.showOnFailure)

	// As the manual says, the image is named in the kustomization itself.
	base := filepath.Join(folder, "base")
	err := os.CopyFS(base, os.DirFS(harness.Root("deploy", "kubernetes")))
	if err != nil {
		t.Fatal(err)
	}
	shipped, _ := os.ReadFile(filepath.Join(base, "kustomization.yaml"))
	for path, content := range map[string]string{
		base:   regexp.MustCompile(`newName: [^}]*`).ReplaceAllString(string(shipped), "newName: localhost/baram, newTag: test"),
		folder: overlay,
	} {
		if err := os.WriteFile(filepath.Join(path, "kustomization.yaml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	n.kubectl("", "create", "namespace", n.name)
	n.kubectl("", "create", "secret", "generic", "baram", "--from-literal=BARAM_DATABASE="+forPods(t, testdb.PostgresURL(t)),
		"--from-literal=BARAM_SECRET_KEY="+harness.SecretKey, "--from-literal=BARAM_ADMIN_PASSWORD="+harness.Password)
	n.kubectl(n.kubectl("", "kustomize", folder), "apply", "--namespace=", "-f", "-")
	n.kubectl("", "rollout", "status", "deployment/baram", "--timeout", "3m")
	tasks.awaitServiceAccount()

	addresses := strings.Fields(n.kubectl("", "get", "pods", "-o", "jsonpath={.items[*].status.podIP}"))
	if len(addresses) != 2 {
		t.Fatalf("the replicas are at %v", addresses)
	}
	one, other := harness.New(t, harness.Options{}), harness.New(t, harness.Options{})
	one.URL, other.URL = "http://"+addresses[0]+":8080", "http://"+addresses[1]+":8080"
	page, err := http.Get(one.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Body.Close()
	html, _ := io.ReadAll(page.Body)
	expectText(t, "the UI's page", string(html), `src="./assets/`)

	one.Upload(`
dag_id: deployed
tasks:
  - {task_id: runner, operator: bash, bash_command: "echo $(id -u) $(cat /proc/1/comm) $(ls /var/run/secrets) $(python -c 'print(6 * 7)')"}
  - {task_id: any_image, operator: kubernetes_pod, executor: local, image: "busybox:local", cmds: [echo, from busybox]}
`)
	run := other.Trigger("deployed", nil)
	run.Expect("success")
	if got := run.Result("runner"); got != "50000 tini baram 42" {
		t.Errorf("the user, the init, the mounted secrets and Python's answer are %q", got)
	}
	expectText(t, "the log", run.Log("any_image", 1), "\nfrom busybox\n")
	tasks.awaitNone("pods")

	for _, denied := range [][]string{{"baram", "create", "pods"}, {"baram", "get", "secrets"}, {"baram-tasks", "get", "secrets"}} {
		answer, _ := namespace{t, denied[0]}.try("", "auth", "can-i", denied[1], denied[2], "--as", "system:serviceaccount:baram:baram")
		if answer != "no" {
			t.Errorf("may the server %s %s in %s? %s", denied[1], denied[2], denied[0], answer)
		}
	}

	// The cluster runs no Docker health check, so it is taken from the Dockerfile.
	dockerfile, _ := os.ReadFile(harness.Root("Dockerfile"))
	var check []string
	if err := json.Unmarshal(regexp.MustCompile(`(?s)HEALTHCHECK.*?CMD (\[.*?\])\n`).FindSubmatch(dockerfile)[1], &check); err != nil {
		t.Fatal(err)
	}
	n.kubectl("", append([]string{"exec", "deployment/baram", "--"}, check...)...)
}
