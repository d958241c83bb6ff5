package operators_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

const sparkJob = `
import os, sys, time
from pyspark import SparkContext
import helper

spark = SparkContext()
print("sum", spark.parallelize(range(10)).map(helper.double).sum(), spark.appName, sys.argv[1], os.environ["REGION"], flush=True)
print("pids", os.getpid(), os.getppid(), flush=True)
time.sleep(600)
`

func TestSparkInLocalMode(t *testing.T) {
	t.Parallel()
	testdb.Need(t, "spark-submit")
	b := newBench(t)
	b.Connections["spark_default"] = protocol.Connection{Type: "spark", Host: "local[1]"}
	b.Uploads = map[string]string{"job.py": sparkJob, "lib/helper.py": "def double(n): return 2 * n"}
	a := b.Task(`operator: spark_submit, application: job.py, py_files: lib/helper.py, application_args: ["a b; $c"],
		name: "daily {{ ds }}", conf: {spark.ui.enabled: "false"}, env_vars: {REGION: asia, SPARK_LOCAL_IP: 127.0.0.1}`)
	launch, wait := b.Start(a)
	pids := regexp.MustCompile(`\npids (\d+) (\d+)\n`)
	b.Await(a.Ref, func(r runnertest.Report) bool { return pids.MatchString(r.Log) })
	launch.Stop("cancelled")
	report := wait()
	report.Fails(t, "cancelled")
	if !strings.Contains(report.Log, "\nsum 90 daily 2024-03-10 a b; $c asia\n") {
		t.Errorf("the log is:\n%s", report.Log)
	}
	for _, text := range pids.FindStringSubmatch(report.Log)[1:] {
		if pid, _ := strconv.Atoi(text); runnertest.Alive(pid) {
			t.Errorf("process %d has outlived the task", pid)
		}
	}
}

// clusterBench has no cluster: its programs print their arguments, and then do as the script says.
func clusterBench(t *testing.T, conn protocol.Connection, script string) *runnertest.Bench {
	dir := t.TempDir()
	for _, name := range []string{"spark-submit", "spark-class", "yarn"} {
		program := "#!/bin/sh\necho \"" + name + " $*\"\ncase $* in *kill*) exit; esac\n" + script
		if err := os.WriteFile(filepath.Join(dir, name), []byte(program), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	b := newBench(t)
	b.Connections["spark_default"] = conn
	return b
}

var (
	yarn       = protocol.Connection{Host: "yarn", Extra: `{"deploy-mode": "cluster", "queue": "etl"}`}
	standalone = protocol.Connection{Host: "127.0.0.1", Port: 7077, Extra: `{"deploy-mode": "cluster"}`}
	kubernetes = protocol.Connection{Host: "k8s://https://127.0.0.1", Port: 6443, Extra: `{"deploy-mode": "cluster", "namespace": "jobs"}`}
)

const killOnKubernetes = "spark-submit --master k8s://https://127.0.0.1:6443 --conf spark.kubernetes.namespace=jobs " +
	"--conf spark.kubernetes.submission.waitAppCompletion=true --kill jobs:a-1-driver"

func TestSparkCommand(t *testing.T) {
	b := clusterBench(t, yarn, "")
	report := b.Run(b.Task(`operator: spark_submit, application: "hdfs:///a.jar", java_class: A, application_args: [--day, "{{ ds }}"],
		num_executors: 2, files: "/a#b, /c", env_vars: {K: v}, conf: {spark.my.password: hunter2}, verbose: true`))
	const want = "--master yarn --deploy-mode cluster --queue etl --conf spark.my.password=*** --conf spark.yarn.appMasterEnv.K=v " +
		"--class A --files /a#b,/c --num-executors 2 --verbose hdfs:///a.jar --day 2024-03-10\n"
	if !strings.Contains(report.Log, want) || !strings.Contains(report.Log, strings.Replace(want, "***", "hunter2", 1)) {
		t.Errorf("the log is:\n%s", report.Log)
	}
	b.Run(b.Task(`operator: spark_submit, application: --version`)).Fails(t, "must name a jar")
	b.Run(b.Task(`operator: spark_submit, application: a.py, spark_binary: spark9-submit`)).Fails(t, "install Spark")
}

func TestSparkDriverInACluster(t *testing.T) {
	const task = `operator: spark_submit, application: a.jar`
	for _, c := range []struct {
		conn            protocol.Connection
		started, killed string
	}{
		{yarn, "Submitted application application_17_0042", "yarn application -kill application_17_0042"},
		{standalone, "Driver successfully submitted as driver-20240310-0001", "spark-class org.apache.spark.deploy.Client kill spark://127.0.0.1:7077 driver-20240310-0001"},
		{kubernetes, "Waiting for application a with submission ID jobs:a-1-driver to finish...", killOnKubernetes},
	} {
		b := clusterBench(t, c.conn, "echo '"+c.started+"'; sleep 600")
		a := b.Task(task)
		launch, wait := b.Start(a)
		b.AwaitLine(a.Ref, c.started)
		launch.Stop("cancelled")
		if log := wait().Log; !strings.Contains(log, "\n"+c.killed+"\n") {
			t.Errorf("the log is:\n%s", log)
		}
	}

	run := func(conn protocol.Connection, script string) runnertest.Report {
		b := clusterBench(t, conn, script)
		return b.Run(b.Task(task))
	}
	run(standalone, "echo State of driver-1-2 is RUNNING; echo State of driver driver-1-2 is FINISHED, exiting").Succeeds(t, "")
	run(standalone, "echo State of driver driver-1-2 is FAILED, exiting").Fails(t, "driver-1-2 was last in the state FAILED")
	run(standalone, "").Fails(t, "did not say how")
	run(kubernetes, "echo 'status (phase: Running)'; echo ' phase: Failed'").Fails(t, "in the state Failed")
	run(yarn, `echo 'Exception in thread "main" no queue'; echo Deleting directory; exit 1`).Fails(t, `"main" no queue`)
}
