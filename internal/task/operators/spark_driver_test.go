package operators_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/runnertest"
	"github.com/baram-dev/baram/testkit/testdb"
)

const (
	sparkTask      = `operator: spark_submit, application: a.jar, `
	waitingForAPod = "echo 'Waiting for application a with submission ID jobs:a-1-driver to finish...'; "
)

func TestSparkFindsTheDeployModeWhereverItIsSet(t *testing.T) {
	const properties = "spark.submit.deployMode client\n# spark.submit.deployMode client\n  spark.submit.deployMode = cluster\n"
	defaults := t.TempDir()
	if err := os.WriteFile(filepath.Join(defaults, "spark-defaults.conf"), []byte(properties), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(fields, script string) runnertest.Report {
		b := clusterBench(t, protocol.Connection{Host: kubernetes.Host, Port: kubernetes.Port}, script)
		b.Uploads = map[string]string{"job.properties": properties}
		return b.Run(b.Task(sparkTask + fields))
	}
	for _, fields := range []string{
		`conf: {spark.submit.deployMode: cluster}`,
		`properties_file: job.properties`,
		`env_vars: {SPARK_CONF_DIR: ` + quote(defaults) + `}`,
		`env_vars: {DEPLOY_MODE: cluster}`,
	} {
		run(fields, "echo ' phase: Failed'").Fails(t, "in the state Failed")
		run(fields, "echo ' phase: Succeeded'").Succeeds(t, "")
		run(fields, "").Fails(t, "did not say how")
		run(fields+", deploy_mode: client", "echo ' phase: Failed'").Succeeds(t, "")
	}
	// As when spark-env.sh sets the mode.
	run("", waitingForAPod+"echo ' phase: Failed'").Fails(t, "jobs:a-1-driver was last in the state Failed")
	run(`deploy_mode: cluster, conf: {spark.kubernetes.submission.waitAppCompletion: false}`, "").Fails(t, "waitAppCompletion from conf")
}

func TestSparkLeavesNoDriverBehindAFailure(t *testing.T) {
	const report = "echo 'Application report for application_17_0042 (state: %s)'; exit 1"
	for _, c := range []struct {
		conn         protocol.Connection
		script, kill string
		killed       bool
	}{
		{kubernetes, waitingForAPod + "echo ' phase: Running'", killOnKubernetes, true},
		{kubernetes, waitingForAPod + "echo ' phase: Failed'", killOnKubernetes, false}, // Its pod holds its log.
		{yarn, fmt.Sprintf(report, "RUNNING"), "yarn application -kill", true},
		{yarn, fmt.Sprintf(report, "FAILED"), "yarn application -kill", false},
	} {
		b := clusterBench(t, c.conn, c.script)
		report := b.Run(b.Task(sparkTask))
		report.Fails(t, "")
		if strings.Contains(report.Log, c.kill) != c.killed {
			t.Errorf("the log is:\n%s", report.Log)
		}
	}
}

// restMaster is a standalone master's REST server. Its one driver takes the next of its states at each poll, and stays in the last.
type restMaster struct {
	address       string
	polls, killed atomic.Int32
}

func startRESTMaster(t *testing.T, states ...string) *restMaster {
	master := &restMaster{}
	answer := func(w http.ResponseWriter, action, more string) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"action": %q, "serverSparkVersion": "4.0.0", "submissionId": "driver-1-2", "success": %t%s}`,
			action, len(states) > 0, more)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/submissions/create", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, "CreateSubmissionResponse", "")
	})
	routes.HandleFunc("POST /v1/submissions/kill/driver-1-2", func(w http.ResponseWriter, _ *http.Request) {
		master.killed.Add(1)
		answer(w, "KillSubmissionResponse", "")
	})
	routes.HandleFunc("GET /v1/submissions/status/driver-1-2", func(w http.ResponseWriter, _ *http.Request) {
		var state string
		if len(states) > 0 {
			state = `, "driverState": "` + states[min(int(master.polls.Add(1)), len(states))-1] + `"`
		}
		answer(w, "SubmissionStatusResponse", state)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	master.address = server.Listener.Addr().String()
	return master
}

// restBench has a spark-submit that prints output, and exits.
func restBench(t *testing.T, masters, extra, output string) *runnertest.Bench {
	program := filepath.Join(t.TempDir(), "spark-submit")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho '"+output+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	b := newBench(t)
	b.Connections["spark_default"] = protocol.Connection{
		Host: "spark://" + masters, Extra: `{"deploy-mode": "cluster", "spark-binary": ` + quote(program) + extra + `}`,
	}
	return b
}

const submittedOverREST = "Submission successfully created as driver-1-2. Polling submission state...\n" +
	"State of driver driver-1-2 is now RUNNING."

func TestSparkWaitsForADriverOverREST(t *testing.T) {
	standby := startRESTMaster(t)
	// All programs are written before any starts: a child that inherits one while it is open for writing keeps it from running.
	succeeding := restBench(t, standby.address+","+startRESTMaster(t, "UNKNOWN", "FINISHED").address, "", submittedOverREST)
	failing := restBench(t, startRESTMaster(t, "FAILED").address, "", submittedOverREST)
	refused := restBench(t, standby.address, "", "ERROR RestSubmissionClient: Application submission failed: no room")
	_, port, _ := strings.Cut(startRESTMaster(t, "FINISHED").address, ":")
	beforeSpark31 := restBench(t, "127.0.0.1:7077", `, "rest-port": `+port, "State of driver-1-2 is RUNNING")
	endless := startRESTMaster(t, "RELAUNCHING")
	stopped := restBench(t, endless.address, "", submittedOverREST)
	forgotten := restBench(t, standby.address, "", submittedOverREST)
	t.Parallel()

	_, waitForForgotten := forgotten.Start(forgotten.Task(sparkTask))
	succeeding.Run(succeeding.Task(sparkTask)).Succeeds(t, "")
	failing.Run(failing.Task(sparkTask)).Fails(t, "driver-1-2 was last in the state FAILED")
	refused.Run(refused.Task(sparkTask)).Fails(t, "no room")
	beforeSpark31.Run(beforeSpark31.Task(sparkTask)).Succeeds(t, "")

	a := stopped.Task(sparkTask)
	launch, wait := stopped.Start(a)
	stopped.Await(a.Ref, func(r runnertest.Report) bool { return strings.Contains(r.Log, "RELAUNCHING") })
	launch.Stop("cancelled")
	wait().Fails(t, "cancelled")
	if endless.killed.Load() != 1 {
		t.Error("the driver was not killed")
	}
	waitForForgotten().Fails(t, "does not know the driver")
}

func TestRealSparkSubmitsOverREST(t *testing.T) {
	t.Parallel()
	testdb.Need(t, "spark-submit")
	b := newBench(t)
	b.Connections["spark_default"] = protocol.Connection{Host: "spark://" + startRESTMaster(t, "RUNNING", "RUNNING", "FAILED").address}
	b.Run(b.Task(`operator: spark_submit, application: "file:///a.jar", java_class: A,
		conf: {spark.submit.deployMode: cluster, spark.master.rest.enabled: true}`)).Fails(t, "driver-1-2 was last in the state FAILED")
}

func TestSparkTakesTheConnectionsIdentity(t *testing.T) {
	conn := protocol.Connection{Host: "yarn", Extra: `{"principal": "etl@REALM", "keytab": "a2V5cwo="}`}
	b := clusterBench(t, conn, `cat "$4"`)
	log := b.Run(b.Task(sparkTask)).Log
	if !strings.Contains(log, ".keytab --principal etl@REALM a.jar\nkeys\n") {
		t.Errorf("the log is:\n%s", log)
	}
	log = b.Run(b.Task(sparkTask + `keytab: /own.keytab, principal: own`)).Log
	if !strings.Contains(log, "--keytab /own.keytab --principal own a.jar") {
		t.Errorf("the log is:\n%s", log)
	}
	b.Connections["spark_default"] = protocol.Connection{Host: "yarn", Extra: `{"spark-home": "/opt/spark"}`}
	b.Run(b.Task(sparkTask)).Fails(t, "spark-home")
}

func TestSparkLogsItsCommandWithoutSecrets(t *testing.T) {
	b := clusterBench(t, yarn, "")
	const arguments = `application_args: [--password, a=b, "jdbc:x?user=a&password=b", "--secret b", --secret, token=b, c]`
	log := b.Run(b.Task(sparkTask + arguments)).Log
	if !strings.Contains(log, " a.jar --password *** jdbc:x?user=a&password=*** --secret *** --secret *** c\n") {
		t.Errorf("the log is:\n%s", log)
	}
}
