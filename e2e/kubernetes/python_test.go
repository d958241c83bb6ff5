//go:build kubernetes

package kubernetes

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

func TestAirflowsOwnSpellingsReachTheCluster(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := n.serve()
	models, err := os.ReadFile("testdata/pods.py")
	if err != nil {
		t.Fatal(err)
	}
	reply := s.TryUpload("", map[string]string{"pods.py": string(models), "plain.py": `
import os
from airflow.decorators import dag, task

@dag(schedule=None)
def plain():
    @task(executor_config={"KubernetesExecutor": {"envs": {"SIZE": "large"}, "limit_memory": "256Mi"}})
    def size():
        return [os.environ["SIZE"], os.getuid()]
    size()
plain()
`})
	if reply.Status != http.StatusOK || len(reply.List("warnings")) > 0 {
		t.Fatal(reply.Body)
	}
	pods, plain := s.Trigger("pods", harness.Object{"conf": harness.Object{"namespace": n.name}}), s.Trigger("plain", nil)
	pods.Expect("success")
	plain.Expect("success")
	if got := fmt.Sprintf("%v %v", pods.Result("shaped"), plain.Result("size")); got != "node [large 50000]" {
		t.Errorf("got %s", got)
	}
	expectText(t, "the log", pods.Log("provider", 1), "[base] from provider")
	n.awaitNone("pods")
}

func TestAnAirflow3TaskRunsInAPodOnTheImagesAirflow(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	s := n.serve("--python", airflowtest.Python(t))
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "api_token", "value": "not-for-the-log"})
	reply := s.TryUpload("", map[string]string{"hosted.py": `
import os
import airflow
from airflow.sdk import DAG, Variable, task

with DAG("hosted"):
    @task
    def where():
        print("the token is", Variable.get("api_token"))
        return [os.getuid(), airflow.__file__.startswith("/opt/python/")]
    where()
`})
	if reply.Int("airflow") != 3 {
		t.Fatal(reply.Body)
	}
	run := s.Trigger("hosted", nil)
	run.Expect("success")
	if got := fmt.Sprint(run.Result("where")); got != "[50000 true]" {
		t.Errorf("got %s", got)
	}
	expectText(t, "the log", run.Log("where", 1), "the token is ***")
	n.awaitNone("pods")
}

func TestAnExecutorConfigThatCannotBeCarriedFailsOnlyInAPod(t *testing.T) {
	t.Parallel()
	s := newNamespace(t).serve()
	reply := s.TryUpload("", map[string]string{"large.py": `
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("large", schedule=None, default_args={"executor_config": {"pod_template_file": "large.yaml"}}):
    BashOperator(task_id="in_a_pod", bash_command="true")
    BashOperator(task_id="local", bash_command="true", executor="LocalExecutor")
`})
	if reply.Status != http.StatusOK {
		t.Fatal(reply.Body)
	}
	run := s.Trigger("large", nil)
	expectFailure(t, run, "in_a_pod", "pod_template_file")
	run.Await("local", "success")
}
