package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	// podResultPath is where Airflow's pods leave their result. Kubernetes hands the file back as the container's
	// termination message, which spares a sidecar and the right to exec.
	podResultPath = "/airflow/xcom/return.json"

	// instanceLabel is the same for every try of a task instance.
	instanceLabel = "baram/task-instance"
)

type podArgs struct {
	ConnID         string        `json:"kubernetes_conn_id"`
	Namespace      string        `json:"namespace"`
	Name           string        `json:"name"`
	Image          string        `json:"image"`
	PullPolicy     string        `json:"image_pull_policy"`
	Command        texts         `json:"cmds"`
	Arguments      texts         `json:"arguments"`
	Env            textMap       `json:"env_vars"`
	Resources      kube.Manifest `json:"container_resources"`
	NodeSelector   kube.Manifest `json:"node_selector"`
	Labels         kube.Manifest `json:"labels"`
	Annotations    kube.Manifest `json:"annotations"`
	ServiceAccount string        `json:"service_account_name"`
	Template       kube.Manifest `json:"pod_template_dict"`
	StartTimeout   dag.Duration  `json:"startup_timeout_seconds"`
	OnFinish       string        `json:"on_finish_action"`
	SkipCodes      []int         `json:"skip_on_exit_code"`
}

func kubernetesPod(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := podArgs{Name: l.TaskID, StartTimeout: dag.Duration(2 * time.Minute)}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	client, err := args.connect(ctx, l)
	if err != nil {
		return nil, err
	}
	instance := kube.Digest(l.DagID, l.Run.RunID, l.TaskID, l.MapIndex)
	run := &podRun{l: l, client: client, name: kube.Name(args.Name, l.Ref, "operator")}
	pod, err := run.toEnd(ctx, instanceLabel+"="+instance, args.manifest(l, instance), time.Duration(args.StartTimeout))

	// A pod that has not exited could still do its work, so it is never kept.
	exit := pod.Exit()
	if keep := exit != nil && (args.OnFinish == "keep_pod" || args.OnFinish == "delete_succeeded_pod" && exit.Code != 0); !keep {
		run.remove(ctx)
	}
	switch {
	case err != nil:
		return nil, err
	case pod.Fate() != "":
		return nil, fmt.Errorf("the pod %s %s", run.name, pod.Fate())
	case slices.Contains(args.SkipCodes, exit.Code):
		return nil, Skip("The pod exited with code %d, which skips the task", exit.Code)
	case exit.Code != 0:
		return nil, causedError{fmt.Errorf("the pod %s exited with code %d", run.name, exit.Code), dag.Cause{ExitCode: exit.Code}}
	case !l.Task.DoXComPush || strings.TrimSpace(exit.Message) == "":
		return nil, nil
	case len(exit.Message) >= pod.MessageLimit(): // What is left of a long number is still JSON.
		return nil, fmt.Errorf("%s must hold less than %d bytes, which is all that Kubernetes keeps for a container of this pod: "+
			"store larger data elsewhere, and pass on where it is", podResultPath, pod.MessageLimit())
	case !json.Valid([]byte(exit.Message)):
		return nil, fmt.Errorf("%s must hold JSON, and holds: %s", podResultPath, l.excerpt(exit.Message, 200))
	}
	return json.RawMessage(strings.TrimSpace(exit.Message)), nil
}

func (a podArgs) connect(ctx context.Context, l *Launch) (*kube.Client, error) {
	conn, err := l.connection(ctx, cmp.Or(a.ConnID, "kubernetes_default"))
	if err != nil && (a.ConnID != "" || !is[missingConnection](err)) {
		return nil, err
	}
	metadata, _ := a.Template["metadata"].(kube.Manifest)
	namespace, _ := metadata["namespace"].(string)
	return connectCluster(conn, cmp.Or(a.Namespace, namespace))
}

func connectCluster(conn protocol.Connection, namespace string) (*kube.Client, error) {
	fields, err := extra.Of(conn)
	if err != nil {
		return nil, err
	}
	cluster := kube.Cluster{
		Config:    fields.Text("kube_config"),
		File:      fields.Text("kube_config_path"),
		InCluster: fields.Is("in_cluster", true),
		Context:   fields.Text("cluster_context"),
		Namespace: cmp.Or(namespace, fields.Text("namespace")),
	}
	if cluster.InCluster && cluster.Config+cluster.File != "" || cluster.Config != "" && cluster.File != "" {
		return nil, fmt.Errorf("connection %q must have only one of in_cluster, kube_config and kube_config_path", conn.ID)
	}
	return kube.Connect(cluster)
}

func testKubernetes(ctx context.Context, conn protocol.Connection) error {
	client, err := connectCluster(conn, "")
	if err == nil {
		_, err = client.Pods(ctx, instanceLabel)
	}
	return err
}

func (a podArgs) manifest(l *Launch, instance string) kube.Manifest {
	return kube.Merge(
		kube.Template(a.Template),
		kube.Describe(l.DagID, l.Run.RunID, l.TaskID, l.MapIndex, l.TryNumber),
		kube.Manifest{
			"metadata": kube.Manifest{"annotations": a.Annotations, "labels": kube.Merge(a.Labels, kube.Manifest{instanceLabel: instance})},
		},
		kube.WithMain(
			kube.Manifest{"restartPolicy": "Never", "nodeSelector": a.NodeSelector, "serviceAccountName": a.ServiceAccount},
			kube.Manifest{
				"image":           a.Image,
				"imagePullPolicy": a.PullPolicy,
				"command":         kube.Literal(a.Command),
				"args":            kube.Literal(a.Arguments),
				"env": kube.Env(
					a.Env,
				),
				"resources":                a.Resources,
				"terminationMessagePath":   podResultPath,
				"terminationMessagePolicy": "File",
			},
		),
	)
}
