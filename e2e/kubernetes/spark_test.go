//go:build kubernetes

package kubernetes

import (
	"net/http"
	"os"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// The image has no Spark in it, so the driver fails, and spark-submit exits with 0 all the same.
func TestASparkDriverThatFailsFailsItsTask(t *testing.T) {
	t.Parallel()
	testdb.Need(t, "spark-submit")
	n := newNamespace(t)
	s := harness.Start(n, harness.Options{Env: []string{"KUBECONFIG=" + os.Getenv("KUBECONFIG")}})
	s.Must(http.MethodPost, "/connections", harness.Object{
		"connection_id": "spark_default", "conn_type": "spark", "host": "k8s://https://" + os.Getenv("BARAM_K8S_HOST"), "port": 443,
		"extra": `{"namespace": "` + n.name + `"}`,
	})
	s.Upload(`
dag_id: spark
tasks:
  - task_id: t
    operator: spark_submit
    application: local:///a.jar
    java_class: A
    driver_memory: 64m
    env_vars: {SPARK_LOCAL_IP: 127.0.0.1}
    conf:
      spark.submit.deployMode: cluster
      spark.kubernetes.container.image: busybox:local
      spark.kubernetes.container.image.pullPolicy: Never
      spark.kubernetes.driver.request.cores: 10m
`)
	expectFailure(t, s.Trigger("spark", nil), "t", "-driver was last in the state Failed")
}
