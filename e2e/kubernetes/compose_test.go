//go:build kubernetes

package kubernetes

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testbroker"
	"github.com/baram-dev/baram/testkit/testdb"
)

type service struct {
	Command     []string
	Environment map[string]string
}

// readCompose has Compose itself check the file and fill in its variables.
func readCompose(t *testing.T, workerToken string) map[string]service {
	t.Helper()
	cmd := exec.Command("docker-compose", "--file", harness.Root("deploy", "compose", "compose.yaml"), "--env-file", os.DevNull, "config", "--format", "json")
	cmd.Env = []string{
		"BARAM_SECRET_KEY=" + harness.SecretKey, "BARAM_ADMIN_PASSWORD=" + harness.Password, "BARAM_WORKER_TOKEN=" + workerToken,
		"POSTGRES_PASSWORD=unused", "REDIS_PASSWORD=unused",
	}
	cmd.Stderr = t.Output()
	var project struct{ Services map[string]service }
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &project)
	}
	if err != nil {
		t.Fatal(err)
	}
	return project.Services
}

// There is no Docker engine here, so Baram's services run as pods, with their own commands and variables but for addresses.
func TestTheServicesOfTheComposeFileRunATask(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	addresses := map[string]string{
		"BARAM_DATABASE": forPods(t, testdb.PostgresURL(t)), "BARAM_BROKER": forPods(t, testbroker.Start(t, testbroker.Redis).NewURL(t)),
	}
	start := func(name, workerToken string) {
		s := readCompose(t, workerToken)[name]
		args := []string{"run", name, "--image", image, "--restart", "Never"}
		for key, value := range s.Environment {
			if address, ok := addresses[key]; ok {
				value = address
			}
			args = append(args, "--env", key+"="+value)
		}
		n.kubectl("", slices.Concat(args, []string{"--"}, s.Command)...)
	}
	reach := func(name string) *harness.Server {
		s := harness.New(t, harness.Options{})
		s.URL = "http://" + n.kubectl("", "get", "pod", n.running("run="+name), "-o", "jsonpath={.status.podIP}") + ":8080"
		harness.Eventually(t, name+" to be ready", func() bool { return strings.Contains(n.kubectl("", "logs", name), "Baram is ready") })
		return s
	}
	start("server-1", "")
	start("server-2", "")
	one, other := reach("server-1"), reach("server-2")
	addresses["BARAM_SERVER"] = other.URL
	start("worker", n.kubectl("", "exec", "server-1", "--", "sh", "-c", "baram tokens create workers --role Worker 2>/dev/null"))

	one.Upload(`{dag_id: composed, tasks: [{task_id: t, operator: bash, bash_command: "echo $HOSTNAME"}]}`)
	run := one.Trigger("composed", nil)
	run.Expect("success")
	if got := run.Result("t"); got != "worker" {
		t.Errorf("the task ran on %v", got)
	}

	// The cluster has no package index, so the server and the worker can only use the image's Airflow.
	reply := one.TryUpload("", map[string]string{"hosted.py": `from airflow.sdk import DAG, task
import airflow, socket
with DAG("hosted"):
    task(lambda: f"{socket.gethostname()} {airflow.__file__}", task_id="t")()`})
	if reply.Int("airflow") != 3 {
		t.Fatal(reply.Body)
	}
	run = one.Trigger("hosted", nil)
	run.Expect("success")
	if got, _ := run.Result("t").(string); !strings.HasPrefix(got, "worker /opt/python/") {
		t.Errorf("the Airflow 3 task gave %q", got)
	}
	n.kubectl("", "delete", "pods", "--all", "--grace-period=1")
}
