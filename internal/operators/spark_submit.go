package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/process"
	"github.com/baram-dev/baram/internal/secrets/mask"
)

type sparkArgs struct {
	ConnID          string  `json:"conn_id"`
	Application     string  `json:"application"`
	ApplicationArgs texts   `json:"application_args"`
	Conf            textMap `json:"conf"`
	Env             textMap `json:"env_vars"`
	Queue           string  `json:"yarn_queue"`
	DeployMode      string  `json:"deploy_mode"`
	Binary          string  `json:"spark_binary"`
	Verbose         bool    `json:"verbose"`
}

// sparkOptions are the arguments that go to spark-submit as they are. Those with paths may name uploaded files.
var sparkOptions = []struct {
	argument, flag string
	paths          bool
}{
	{"name", "--name", false},
	{"java_class", "--class", false},
	{"properties_file", "--properties-file", true},
	{"files", "--files", true},
	{"py_files", "--py-files", true},
	{"archives", "--archives", true},
	{"jars", "--jars", true},
	{"driver_class_path", "--driver-class-path", false},
	{"packages", "--packages", false},
	{"exclude_packages", "--exclude-packages", false},
	{"repositories", "--repositories", false},
	{"num_executors", "--num-executors", false},
	{"total_executor_cores", "--total-executor-cores", false},
	{"executor_cores", "--executor-cores", false},
	{"executor_memory", "--executor-memory", false},
	{"driver_memory", "--driver-memory", false},
	{"keytab", "--keytab", true},
	{"principal", "--principal", false},
	{"proxy_user", "--proxy-user", false},
}

func sparkSubmit(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := sparkArgs{ConnID: "spark_default"}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	conn, err := l.connection(ctx, args.ConnID)
	if err != nil {
		return nil, err
	}
	cluster, err := sparkClusterOf(conn)
	if err != nil {
		return nil, err
	}
	cluster.deployMode, cluster.queue = cmp.Or(args.DeployMode, cluster.deployMode), cmp.Or(args.Queue, cluster.queue)
	if cluster.binary, err = exec.LookPath(cmp.Or(args.Binary, cluster.binary)); err != nil {
		return nil, fmt.Errorf("install Spark on %s, or set spark_binary: %w", l.Hostname, err)
	}
	words, err := args.command(l, cluster)
	if err != nil {
		return nil, err
	}
	shown := slices.Clone(words)
	for i, word := range shown {
		if name, _, ok := strings.Cut(word, "="); ok && mask.Sensitive(name) {
			shown[i] = name + "=" + mask.Hidden
		}
	}
	l.Logf("Running: %s %s", cluster.binary, strings.Join(shown, " "))

	job := &sparkJob{cluster: cluster, env: append(process.Environ(), args.Env.pairs()...)}
	exit, err := l.run(ctx, process.Command{Path: cluster.binary, Args: words, Env: job.env, Output: io.MultiWriter(l.Log, job)})
	switch {
	case err != nil:
		job.kill(ctx, l)
		return nil, err
	case exit.Code != 0:
		return nil, l.exitError("spark-submit", exit, job.complaint)
	}
	return nil, job.outcome()
}

func (a sparkArgs) command(l *Launch, cluster sparkCluster) ([]string, error) {
	if a.Application == "" || strings.HasPrefix(a.Application, "-") {
		return nil, fmt.Errorf("application is %q: it must name a jar or a Python file", a.Application)
	}
	conf, variable := textMap{}, ""
	switch {
	case cluster.manager() == "yarn":
		variable = "spark.yarn.appMasterEnv."
	case cluster.manager() == "k8s":
		variable = "spark.kubernetes.driverEnv."
		if cluster.namespace != "" {
			conf["spark.kubernetes.namespace"] = cluster.namespace
		}
	case cluster.deployMode == "cluster" && len(a.Env) > 0:
		return nil, errors.New("a standalone cluster gives env_vars to no driver: pass the values in conf or application_args")
	case cluster.deployMode == "cluster":
		conf["spark.standalone.submit.waitAppCompletion"] = "true"
	}
	for name, value := range a.Env {
		if variable != "" {
			conf[variable+name] = value
		}
	}
	maps.Copy(conf, a.Conf)

	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--master", cluster.master)
	add("--deploy-mode", cluster.deployMode)
	add("--queue", cluster.queue)
	for _, pair := range conf.pairs() {
		add("--conf", pair)
	}
	for _, option := range sparkOptions {
		values := strings.Split(asText(l.args[option.argument]), ",")
		for i, value := range values {
			if option.paths && value != "" {
				path, alias, _ := strings.Cut(strings.TrimSpace(value), "#")
				values[i] = strings.TrimSuffix(l.uploaded(path)+"#"+alias, "#")
			}
		}
		add(option.flag, strings.Join(values, ","))
	}
	if a.Verbose {
		words = append(words, "--verbose")
	}
	return append(append(words, l.uploaded(a.Application)), a.ApplicationArgs...), nil
}
