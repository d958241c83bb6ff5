package kube

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// MainContainer is the name of the container that does the task's work, as in Airflow.
const MainContainer = "base"

// Manifest is an object of Kubernetes, or a part of one, as JSON decodes it.
type Manifest = map[string]any

// Merge lays manifests over one another, and changes none of them. Objects merge key by key. In a list of objects, an item
// merges with the earlier one of the same name, or else is added. Any other value replaces, unless it is null or "".
func Merge(layers ...Manifest) Manifest {
	merged := Manifest{}
	for _, layer := range layers {
		for key, value := range layer {
			switch value := value.(type) {
			case nil:
			case Manifest:
				if under, _ := merged[key].(Manifest); value != nil {
					merged[key] = Merge(under, value)
				}
			case []any:
				if under, _ := merged[key].([]any); value != nil {
					merged[key] = mergeList(under, value)
				}
			default:
				if _, taken := merged[key]; !taken || value != "" {
					merged[key] = value
				}
			}
		}
	}
	return merged
}

func mergeList(under, over []any) []any {
	// A volume may be mounted twice, so its mounts go by their paths.
	identity := func(item any) string {
		object, _ := item.(Manifest)
		for _, key := range []string{"mountPath", "name"} {
			if text, ok := object[key].(string); ok {
				return text
			}
		}
		return ""
	}
	merged := slices.Clone(under)
	for _, item := range over {
		object, ok := item.(Manifest)
		if !ok {
			return over
		}
		i := slices.IndexFunc(merged, func(earlier any) bool { return identity(item) != "" && identity(earlier) == identity(item) })
		switch {
		case i < 0:
			merged = append(merged, Merge(object))
		case object["value"] != nil || object["valueFrom"] != nil: // A variable has one or the other.
			merged[i] = Merge(object)
		default:
			merged[i] = Merge(merged[i].(Manifest), object)
		}
	}
	return merged
}

// Main returns the container of a pod that is named MainContainer, or else the first, or else nil.
func Main(pod Manifest) (main Manifest) {
	spec, _ := pod["spec"].(Manifest)
	containers, _ := spec["containers"].([]any)
	for i, item := range containers {
		if container, _ := item.(Manifest); i == 0 || container["name"] == MainContainer {
			main = container
		}
	}
	return main
}

// Template returns a copy of a pod in which the main container has its name, so that others merge with it.
func Template(pod Manifest) Manifest {
	pod = Merge(pod)
	if main := Main(pod); main != nil {
		main["name"] = MainContainer
	}
	return pod
}

// WithMain returns the part of a pod that sets fields of its spec and of its main container.
func WithMain(spec, main Manifest) Manifest {
	return Manifest{"spec": Merge(spec, Manifest{"containers": []any{Merge(main, Manifest{"name": MainContainer})}})}
}

// Literal returns a container's command or arguments so that they arrive as they are. Kubernetes would replace $(NAME)
// by a variable, which may be a secret, and $$ by $.
func Literal(words []string) (escaped []any) {
	for _, word := range words {
		escaped = append(escaped, strings.ReplaceAll(word, "$", "$$"))
	}
	return escaped
}

// Env returns a container's variables, whose values arrive as they are.
func Env(variables map[string]string) (env []any) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, Manifest{"name": name, "value": Literal([]string{variables[name]})[0]})
	}
	return env
}

var notInName, notInLabel = regexp.MustCompile(`[^a-z0-9]+`), regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// Digest is a short hash that fits in a name or a label.
func Digest(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}

// Name names the pod of a launch. It is the same each time, so that a repeated request makes no second pod, and it is short
// enough to be the pod's host name.
func Name(hint string, ref protocol.Ref, role string) string {
	hint = notInName.ReplaceAllString(strings.ToLower(hint), "-")
	return strings.TrimPrefix(strings.Trim(hint[:min(len(hint), 46)], "-")+"-"+Digest(ref.AttemptID, ref.Round, role), "-")
}

// Describe returns the part of a pod that tells people whose it is, under Airflow's names. Labels hold as much of each value
// as fits, and annotations all of it.
func Describe(dagID, runID, taskID string, mapIndex, tryNumber int) Manifest {
	labels, annotations := Manifest{}, Manifest{"dag_id": dagID, "run_id": runID, "task_id": taskID, "try_number": strconv.Itoa(tryNumber)}
	if mapIndex >= 0 {
		annotations["map_index"] = strconv.Itoa(mapIndex)
	}
	for key, value := range annotations {
		label := notInLabel.ReplaceAllString(value.(string), "")
		labels[key] = strings.Trim(label[:min(len(label), 63)], "_.-")
	}
	return Manifest{"metadata": Manifest{"labels": labels, "annotations": annotations}}
}
