package operators

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/operators/extra"
	"github.com/baram-dev/baram/internal/process"
	"github.com/baram-dev/baram/internal/protocol"
)

// sparkKillPatience is how long a stopped task may spend on stopping its driver in the cluster.
const sparkKillPatience = 30 * time.Second

// sparkCluster is what a spark connection says.
type sparkCluster struct {
	master, deployMode, queue, namespace, binary string
}

func sparkClusterOf(conn protocol.Connection) (sparkCluster, error) {
	fields, err := extra.Of(conn)
	c := sparkCluster{
		master: conn.Host, deployMode: fields.Text("deploy-mode"), queue: fields.Text("queue"), namespace: fields.Text("namespace"),
		binary: cmp.Or(fields.Text("spark-binary"), "spark-submit"),
	}
	if c.master == "" {
		return c, fmt.Errorf("connection %q has no host: set it to the master, such as local[*], yarn or spark://host", conn.ID)
	}
	if conn.Port != 0 {
		c.master += ":" + strconv.Itoa(conn.Port)
		if !strings.Contains(c.master, "://") { // The URI spark://host:7077 has lost its scheme to the connection's type.
			c.master = "spark://" + c.master
		}
	}
	return c, err
}

// manager is yarn, k8s, spark for a standalone cluster, or a local master.
func (c sparkCluster) manager() string {
	manager, _, _ := strings.Cut(c.master, "://")
	return manager
}

// testSpark dials a master that has an address. Any other is reached only through spark-submit, so it looks for that.
func testSpark(ctx context.Context, conn protocol.Connection) error {
	c, err := sparkClusterOf(conn)
	if err != nil {
		return err
	}
	if master, err := url.Parse(strings.TrimPrefix(c.master, "k8s://")); err == nil && master.Port() != "" {
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", master.Host)
		if err != nil {
			return err
		}
		return socket.Close()
	}
	_, err = exec.LookPath(c.binary)
	return err
}

// What spark-submit prints of a driver that runs in the cluster, by the cluster's manager. Only on YARN does its own exit
// code tell how the driver ended.
var (
	sparkDriverID = map[string]*regexp.Regexp{
		"yarn":  regexp.MustCompile(`\b(application_\d+_\d+)`),
		"spark": regexp.MustCompile(`\b(driver-\d+-\d+)`),
		"k8s":   regexp.MustCompile(`submission ID ([\w.-]+:[\w.-]*\w)`),
	}
	sparkDriverEnd = map[string]*regexp.Regexp{
		"spark": regexp.MustCompile(`State of (?:driver )?driver-\S+ is ([A-Z]+)`),
		"k8s":   regexp.MustCompile(`\bphase: (\w+)`),
	}
	sparkComplaint = regexp.MustCompile(`^(Exception in thread "main" |[\w.]*(Error|Exception): )`)
)

// sparkJob reads the output of spark-submit.
type sparkJob struct {
	cluster sparkCluster
	env     []string

	line      []byte
	id, state string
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
	if j.cluster.deployMode != "cluster" {
		return
	}
	find := func(patterns map[string]*regexp.Regexp) string {
		if pattern := patterns[j.cluster.manager()]; pattern != nil {
			if match := pattern.FindStringSubmatch(line); match != nil {
				return match[1]
			}
		}
		return ""
	}
	j.id, j.state = cmp.Or(j.id, find(sparkDriverID)), cmp.Or(find(sparkDriverEnd), j.state)
}

// outcome judges a job whose spark-submit has exited with 0.
func (j *sparkJob) outcome() error {
	switch {
	case j.cluster.deployMode != "cluster" || sparkDriverEnd[j.cluster.manager()] == nil || j.state == "FINISHED" || j.state == "Succeeded":
		return nil
	case j.state == "":
		return Fatal(fmt.Errorf("spark-submit did not say how the driver %s ended: let it log at the level INFO", j.id))
	}
	return fmt.Errorf("the driver %s was last in the state %s: read its log in the cluster", j.id, j.state)
}

// kill stops a driver that runs in the cluster, and so has outlived spark-submit.
func (j *sparkJob) kill(ctx context.Context, l *Launch) {
	if j.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sparkKillPatience)
	defer cancel()
	l.Logf("Stopping %s in the cluster", j.id)
	command := process.Command{Path: j.cluster.binary, Args: []string{"--master", j.cluster.master, "--kill", j.id}, Env: j.env, Output: l.Log}
	var exit process.Exit
	var err error
	switch j.cluster.manager() {
	case "yarn":
		command.Args = []string{"application", "-kill", j.id}
		command.Path, err = exec.LookPath("yarn")
	case "spark": // There --kill works only on the master's REST port, which is not the one that took the job.
		command.Args = []string{"org.apache.spark.deploy.Client", "kill", j.cluster.master, j.id}
		command.Path, err = filepath.EvalSymlinks(j.cluster.binary)
		command.Path = filepath.Join(filepath.Dir(command.Path), "spark-class")
	}
	if err == nil {
		exit, err = l.run(ctx, command)
	}
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("the command %s", exit)
	}
	if err != nil {
		l.Log.Line("WARNING", fmt.Sprintf("%s may still be running, so stop it by hand: %v", j.id, err))
	}
}
