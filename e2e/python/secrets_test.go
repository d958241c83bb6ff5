package python_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestSecretsInTheServersEnvironmentAreShownNowhere(t *testing.T) {
	t.Parallel()
	const middle = "Zq7hunter"
	s := start(t, harness.Options{Env: []string{
		"AIRFLOW_CONN_LAKE=postgres://etl:a-" + middle + "@127.0.0.1/lake", "AWS_SECRET_ACCESS_KEY=long-" + middle + "-0123456789",
		"PGPASSWORD=" + middle,
	}})
	refusal := s.TryUpload("", file("\nimport os\nint(os.environ['AIRFLOW_CONN_LAKE'])"))
	holds(t, refusal.Body, "invalid literal")

	upload(t, s, "", file(`
import os
from airflow.operators.bash import BashOperator
BashOperator(task_id="all", bash_command='env; printf %s "$PGPASSWORD" | wc -c', env={**os.environ, "DAY": "{{ ds }}"})
BashOperator(task_id="one", bash_command="echo " + os.environ["AWS_SECRET_ACCESS_KEY"], do_xcom_push=False)
dag.on_success_callback = lambda context: print(dict(os.environ))`))
	run := s.Trigger("etl", nil)
	run.Expect("success")
	if got := run.Result("all"); got != "9" {
		t.Errorf("the task got a password of %v characters", got)
	}
	s.AwaitOutput("output of a Python callback")

	shown := map[string]string{"the refusal": refusal.Body, "the server's log": s.Output()}
	tasks := run.Path + "/taskInstances"
	for _, path := range []string{"/dags/etl/versions/1", tasks + "/all", tasks + "/all/logs/1", tasks + "/one", tasks + "/one/logs/1"} {
		shown[path] = s.Get(path).Body
	}
	for place, text := range shown {
		at := strings.Index(text, middle)
		if at >= 0 {
			t.Errorf("%s shows a secret: %.200q", place, text[max(at-100, 0):])
		}
	}
}
