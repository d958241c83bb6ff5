package operators

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/task/process"
)

// sparkKillTimeout is how long a task may spend on stopping its driver in the cluster.
const sparkKillTimeout = 30 * time.Second

// What spark-submit prints of a driver that runs in the cluster, by the cluster's manager. Only on YARN does its own exit
// code tell how the driver ended.
var (
	// sparkHandover is printed in cluster mode alone. It shows a mode that was set out of Baram's sight, as in spark-env.sh.
	sparkHandover = map[string]*regexp.Regexp{
		sparkStandalone:   regexp.MustCompile(`(Driver successfully submitted|Submission successfully created) as driver-`),
		sparkOnKubernetes: regexp.MustCompile(`(Waiting for|Deployed Spark) application .* submission ID `),
	}
	sparkDriverID = map[string]*regexp.Regexp{
		sparkOnYARN:       regexp.MustCompile(`\b(application_\d+_\d+)`),
		sparkStandalone:   regexp.MustCompile(`\b(driver-\d+-\d+)`),
		sparkOnKubernetes: regexp.MustCompile(`submission ID ([\w.-]+:[\w.-]*\w)`),
	}
	sparkDriverState = map[string]*regexp.Regexp{
		sparkOnYARN:       regexp.MustCompile(`Application report for application_\S+ \(state: (\w+)\)`),
		sparkStandalone:   regexp.MustCompile(`State of (?:driver )?driver-\S+ is (?:now )?([A-Z]+)`),
		sparkOnKubernetes: regexp.MustCompile(`\bphase: (\w+)`),
	}
	sparkOverREST  = regexp.MustCompile(`Submission successfully created as driver-`)
	sparkComplaint = regexp.MustCompile(`^(Exception in thread "main" |[\w.]*(Error|Exception): )|Application submission failed`)
)

// sparkJob follows one run of spark-submit, whose output is written to it.
type sparkJob struct {
	cluster sparkCluster
	env     []string
	// settings are the options that hold Spark's properties, among them the credentials for the cluster.
	settings []string
	// inCluster is set if the driver runs in the cluster, and so can outlive spark-submit.
	inCluster bool

	line      []byte
	id, state string
	overREST  bool
	// complaint is the last line that looks like an exception. The very last one is only about cleaning up.
	complaint string
}

func (j *sparkJob) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		j.line = append(j.line, part[:min(len(part), errorLine-len(j.line))]...)
		if part[len(part)-1] == '\n' {
			j.read(string(j.line))
			j.line = j.line[:0]
		}
	}
	return len(p), nil
}

func (j *sparkJob) read(line string) {
	if sparkComplaint.MatchString(line) {
		j.complaint = line
	}
	find := func(patterns map[string]*regexp.Regexp) string {
		if pattern := patterns[j.cluster.manager()]; pattern != nil {
			if match := pattern.FindStringSubmatch(line); match != nil {
				return match[1]
			}
		}
		return ""
	}
	j.inCluster = j.inCluster || find(sparkHandover) != ""
	if !j.inCluster {
		return
	}
	j.overREST = j.overREST || sparkOverREST.MatchString(line)
	j.id = cmp.Or(j.id, find(sparkDriverID))
	j.state = cmp.Or(find(sparkDriverState), j.state)
}

// mayRun reports whether the cluster has a driver that has not been seen to end.
func (j *sparkJob) mayRun() bool {
	return j.id != "" && !slices.Contains([]string{"FINISHED", "FAILED", "KILLED", "ERROR", "Succeeded", "Failed"}, j.state)
}

// outcome judges a job whose spark-submit has exited with 0, and first waits for a driver that spark-submit has not waited for.
func (j *sparkJob) outcome(ctx context.Context, l *Launch) error {
	manager := j.cluster.manager()
	if !j.inCluster || manager != sparkStandalone && manager != sparkOnKubernetes {
		return nil
	}
	if manager == sparkStandalone && j.mayRun() {
		if err := j.awaitOverREST(ctx, l); err != nil {
			return err
		}
	}
	switch {
	case j.state == "FINISHED" || j.state == "Succeeded":
		return nil
	case j.state != "":
		return fmt.Errorf("the driver %s was last in the state %s: read its log in the cluster", j.id, j.state)
	case j.id == "" && j.complaint != "":
		return fmt.Errorf("spark-submit started no driver, and printed: %s", l.excerpt(j.complaint, 300))
	}
	// A retry could start a second driver beside this one.
	return Fatal(fmt.Errorf("spark-submit did not say how the driver %s ended: let it log at the level INFO", j.id))
}

// kill stops a driver that has outlived spark-submit, so that it runs neither beside a retry nor after a cancel.
func (j *sparkJob) kill(ctx context.Context, l *Launch) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sparkKillTimeout)
	defer cancel()
	l.Logf("Stopping %s in the cluster", j.id)
	var err error
	if j.overREST {
		_, err = j.askMasters(ctx, "POST", "kill")
	} else {
		err = j.killByCommand(ctx, l)
	}
	if err != nil {
		l.Log.Line("WARNING", fmt.Sprintf("%s may still be running, so stop it by hand: %v", j.id, err))
	}
}

func (j *sparkJob) killByCommand(ctx context.Context, l *Launch) (err error) {
	command := process.Command{Env: j.env, Output: l.Log}
	switch j.cluster.manager() {
	case sparkOnYARN:
		command.Args = []string{"application", "-kill", j.id}
		command.Path, err = exec.LookPath("yarn")
	case sparkStandalone: // There --kill works only on the master's REST port, which is not the one that took the job.
		command.Args = []string{"org.apache.spark.deploy.Client", "kill", j.cluster.master, j.id}
		command.Path, err = filepath.EvalSymlinks(j.cluster.binary)
		command.Path = filepath.Join(filepath.Dir(command.Path), "spark-class")
	default:
		command.Args = slices.Concat([]string{"--master", j.cluster.master}, j.settings, []string{"--kill", j.id})
		command.Path = j.cluster.binary
	}
	if err != nil {
		return err
	}
	exit, err := l.run(ctx, command)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("the command %s", exit)
	}
	return err
}
