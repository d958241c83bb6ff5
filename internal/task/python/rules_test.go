package python_test

import (
	"fmt"
	"testing"
)

// The SDK's own tests have the rules one by one. This shows that an upload is held to them.
func TestAnUploadIsHeldToAirflow2(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for source, want := range map[string]string{
		"from airflow.utils.state import DAG":                                    "cannot import name 'DAG' from 'airflow.utils.state'",
		preamble + "dag = DAG('a', schedule='@daily')":                           "missing the start_date",
		inDAG("BaseOperator(task_id='a').deps = {object()}"):                     "deps, in task 'a', is not supported",
		inDAG("dag.test()"):                                                      "DAG.test is not supported on a server",
		inDAG("BaseOperator(task_id='a').as_setup().is_teardown = True"):         "both a setup and a teardown",
		inDAG("import airflow; raise RuntimeError('on ' + airflow.__version__)"): "on 2.11.2",
	} {
		holds(t, fmt.Sprint(b.compile(source).Err()), want)
	}

	d := b.dag(inDAG(`
dag.params = {"rows": 1}
dag.concurrency = 3
mapped = BashOperator.partial(task_id="a").expand(bash_command=["true"])
mapped.partial_kwargs["retries"] = 4
if __name__ == "__main__":
    dag.cli()`))
	if got := fmt.Sprintf("%s %d %d", d.Params, *d.MaxActiveTasks, d.Tasks[0].Retries); got != `{"rows":1} 3 4` {
		t.Errorf("what the file has assigned gives %s", got)
	}
}
