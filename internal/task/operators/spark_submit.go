package operators

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/process"
)

type sparkArgs struct {
	ConnID          string  `json:"conn_id"`
	Application     string  `json:"application"`
	ApplicationArgs texts   `json:"application_args"`
	Conf            textMap `json:"conf"`
	Env             textMap `json:"env_vars"`
	PropertiesFile  string  `json:"properties_file"`
	Principal       string  `json:"principal"`
	Keytab          string  `json:"keytab"`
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
	{"proxy_user", "--proxy-user", false},
}

func sparkSubmit(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := sparkArgs{ConnID: "spark_default"}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	job, err := args.newJob(ctx, l)
	if err != nil {
		return nil, err
	}
	words, err := args.command(l, job)
	if err != nil {
		return nil, err
	}
	l.Logf("Running: %s %s", job.cluster.binary, strings.Join(withoutSecrets(words), " "))

	exit, err := l.run(ctx, process.Command{Path: job.cluster.binary, Args: words, Env: job.env, Output: io.MultiWriter(l.Log, job)})
	switch {
	case err != nil:
	case exit.Code != 0:
		err = l.exitError("spark-submit", exit, job.complaint)
	default:
		err = job.outcome(ctx, l)
	}
	if err != nil && job.mayRun() {
		job.kill(ctx, l)
	}
	return nil, err
}

// newJob lays the task's arguments over its connection.
func (a sparkArgs) newJob(ctx context.Context, l *Launch) (*sparkJob, error) {
	conn, err := l.connection(ctx, a.ConnID)
	if err != nil {
		return nil, err
	}
	cluster, err := sparkClusterOf(conn)
	if err != nil {
		return nil, err
	}
	cluster.deployMode = cmp.Or(a.DeployMode, cluster.deployMode)
	cluster.queue = cmp.Or(a.Queue, cluster.queue)
	cluster.binary, err = exec.LookPath(cmp.Or(a.Binary, cluster.binary))
	if err != nil {
		return nil, fmt.Errorf("install Spark on %s, or set spark_binary: %w", l.Hostname, err)
	}

	propertiesFile := l.uploaded(a.PropertiesFile)
	job := &sparkJob{
		cluster:   cluster,
		env:       append(process.Environ(), a.Env.pairs()...),
		inCluster: cluster.runsDriver(a.Conf, a.Env, propertiesFile),
	}
	conf, err := a.properties(job)
	if err != nil {
		return nil, err
	}
	for _, pair := range conf.pairs() {
		job.settings = append(job.settings, "--conf", pair)
	}
	if propertiesFile != "" {
		job.settings = append(job.settings, "--properties-file", propertiesFile)
	}
	return job, nil
}

// properties adds to conf what carries env_vars to the driver, and what has spark-submit wait for the driver's end.
func (a sparkArgs) properties(job *sparkJob) (textMap, error) {
	conf := textMap{}
	maps.Copy(conf, a.Conf)
	setDefault := func(name, value string) {
		if _, isSet := conf[name]; !isSet {
			conf[name] = value
		}
	}
	switch job.cluster.manager() {
	case sparkOnYARN:
		for name, value := range a.Env {
			setDefault("spark.yarn.appMasterEnv."+name, value)
		}
	case sparkOnKubernetes:
		for name, value := range a.Env {
			setDefault("spark.kubernetes.driverEnv."+name, value)
		}
		if job.cluster.namespace != "" {
			setDefault("spark.kubernetes.namespace", job.cluster.namespace)
		}
		const wait = "spark.kubernetes.submission.waitAppCompletion"
		setDefault(wait, "true")
		if job.inCluster && !strings.EqualFold(conf[wait], "true") {
			return nil, Fatal(errors.New("the task cannot learn how its driver ends: remove " + wait + " from conf"))
		}
	case sparkStandalone:
		if job.inCluster && len(a.Env) > 0 {
			return nil, errors.New("a standalone cluster gives env_vars to no driver: pass the values in conf or application_args")
		}
		// Airflow waits whatever conf says.
		conf["spark.standalone.submit.waitAppCompletion"] = "true"
	}
	return conf, nil
}

// keytabFile gives the task's keytab, or else writes the connection's into the scratch folder.
func (a sparkArgs) keytabFile(l *Launch, cluster sparkCluster) (string, error) {
	if a.Keytab != "" || cluster.keytab == "" {
		return l.uploaded(a.Keytab), nil
	}
	content, err := base64.StdEncoding.DecodeString(cluster.keytab)
	if err != nil {
		return "", fmt.Errorf("the extra keytab of connection %q must be the file's content in base64: %w", a.ConnID, err)
	}
	scratch, err := l.Scratch()
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "connection.keytab")
	return path, os.WriteFile(path, content, 0o600)
}

func (a sparkArgs) command(l *Launch, job *sparkJob) ([]string, error) {
	if a.Application == "" || strings.HasPrefix(a.Application, "-") {
		return nil, fmt.Errorf("application is %q: it must name a jar or a Python file", a.Application)
	}
	keytab, err := a.keytabFile(l, job.cluster)
	if err != nil {
		return nil, err
	}

	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--master", job.cluster.master)
	add("--deploy-mode", job.cluster.deployMode)
	add("--queue", job.cluster.queue)
	words = append(words, job.settings...)
	add("--keytab", keytab)
	add("--principal", cmp.Or(a.Principal, job.cluster.principal))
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

// withoutSecrets hides what follows a sensitive name in a command: `--password x`, `a.secret=x` or `url?user=a&password=x`.
func withoutSecrets(words []string) []string {
	shown := slices.Clone(words)
	for i, word := range words {
		parts := strings.FieldsFunc(word, func(r rune) bool { return r == '=' || r == ' ' })
		name := slices.IndexFunc(parts, mask.Sensitive)
		switch {
		case name < 0:
		case name < len(parts)-1:
			end := strings.Index(word, parts[name]) + len(parts[name]) + 1
			if shown[i] != mask.Hidden {
				shown[i] = word[:end] + mask.Hidden
			}
		case strings.HasPrefix(parts[name], "-") && i+1 < len(words):
			shown[i+1] = mask.Hidden
		}
	}
	return shown
}
