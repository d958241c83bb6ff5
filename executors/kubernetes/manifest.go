package kubernetes

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	installationLabel = "baram/installation"
	attemptLabel      = "baram/attempt"
	roundLabel        = "baram/round"

	tokenVolume = "baram-attempt"
	tokenFolder = "/var/run/secrets/baram"
	tokenFile   = "token"
)

// ReadTemplate returns the pod that all others start from: the one in a YAML or JSON file, if any, with image in place of its own.
func ReadTemplate(file, image string) (kube.Manifest, error) {
	var template kube.Manifest
	if file != "" {
		content, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Load(content, &template)
		}
		if kind := template["kind"]; err == nil && (template["spec"] == nil || kind != nil && kind != "Pod") {
			err = errors.New("it must be the manifest of a Pod, with a spec")
		}
		if err != nil {
			return nil, fmt.Errorf("read the pod template %s: %w", file, err)
		}
	}
	template = kube.Merge(
		// A Service named baram would otherwise put variables such as BARAM_PORT among the runner's settings.
		kube.Manifest{"spec": kube.Manifest{"enableServiceLinks": false}},
		kube.Template(template),
		kube.WithMain(nil, kube.Manifest{"image": image}),
	)
	if name, _ := kube.Main(template)["image"].(string); name == "" {
		return nil, errors.New("the Kubernetes executor needs an image; set kubernetes_image, or name one in the pod template")
	}
	return template, nil
}

// overrides is a task's executor_config.
type overrides struct {
	Image        string
	Resources    kube.Manifest
	Env          map[string]string
	NodeSelector kube.Manifest `json:"node_selector"`
	Pod          kube.Manifest `json:"pod_override"`
	// Unsupported says what a Python file asks of the pod that the document cannot carry.
	Unsupported []string
}

// check refuses what would otherwise run in another pod than the one that the task asks for.
func (o overrides) check(namespace string) error {
	if len(o.Unsupported) > 0 {
		return errors.New("the task's pod cannot be made as executor_config asks: " + strings.Join(o.Unsupported, "; "))
	}
	metadata, _ := o.Pod["metadata"].(kube.Manifest)
	wanted, _ := metadata["namespace"].(string)
	if wanted != "" && wanted != namespace {
		return fmt.Errorf("executor_config asks for the namespace %q, and the Kubernetes executor runs every pod in %q: "+
			"remove it, or use the kubernetes_pod operator", wanted, namespace)
	}
	return nil
}

func podName(launch executors.Launch) string {
	return kube.Name(launch.DagID+"-"+launch.TaskID, launch.Ref, "runner")
}

func refOf(pod kube.Pod) protocol.Ref {
	round, _ := strconv.Atoi(pod.Labels[roundLabel])
	return protocol.Ref{AttemptID: pod.Labels[attemptLabel], Round: round}
}

// manifest lays the task's wishes over the template, and over both what the runner cannot do without.
func (e *Executor) manifest(launch executors.Launch) (kube.Manifest, error) {
	var task overrides
	if config := launch.Task.ExecutorConfig; config != nil {
		if err := json.Unmarshal(config, &task); err != nil {
			return nil, fmt.Errorf("read executor_config: %w", err)
		}
	}
	if err := task.check(e.cfg.Client.Namespace); err != nil {
		return nil, err
	}
	round := strconv.Itoa(launch.Round)
	return kube.Merge(
		e.cfg.Template,
		kube.Template(task.Pod),
		kube.WithMain(kube.Manifest{"nodeSelector": task.NodeSelector},
			kube.Manifest{"image": task.Image, "resources": task.Resources, "env": kube.Env(task.Env)}),
		kube.Describe(launch.DagID, launch.RunID, launch.TaskID, launch.MapIndex, launch.TryNumber),
		kube.Manifest{"metadata": kube.Manifest{
			"labels": kube.Manifest{installationLabel: e.cfg.Installation, attemptLabel: launch.AttemptID, roundLabel: round},
		}},
		kube.WithMain(kube.Manifest{
			"restartPolicy": "Never",
			"volumes":       []any{kube.Manifest{"name": tokenVolume, "secret": kube.Manifest{"secretName": podName(launch)}}},
		}, kube.Manifest{
			"args": kube.Literal(slices.Concat(
				[]string{
					"run-attempt",
					"--attempt=" + launch.AttemptID,
					"--round=" + round,
					"--token-file=" + tokenFolder + "/" + tokenFile,
				},
				e.cfg.Flags,
			)),
			"volumeMounts":             []any{kube.Manifest{"name": tokenVolume, "mountPath": tokenFolder, "readOnly": true}},
			"terminationMessagePolicy": "FallbackToLogsOnError",
		}),
	), nil
}
