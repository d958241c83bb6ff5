package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Pod is what Baram reads of a pod.
type Pod struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		explanation     `json:",inline"`
		Phase           string      `json:"phase"`
		Conditions      []condition `json:"conditions"`
		InitContainers  []container `json:"initContainerStatuses"`
		Containers      []container `json:"containerStatuses"`
		DebugContainers []container `json:"ephemeralContainerStatuses"`
	} `json:"status"`
	// Gone is set once the cluster has deleted the pod. The rest is then what was last known.
	Gone bool `json:"-"`
}

type explanation struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (e explanation) String() string {
	return strings.TrimSuffix(e.Reason+": "+strings.TrimSpace(e.Message), ": ")
}

type condition struct {
	explanation `json:",inline"`
	Type        string `json:"type"`
	Status      string `json:"status"`
}

type container struct {
	Name  string `json:"name"`
	State struct {
		Waiting    *explanation `json:"waiting"`
		Running    *struct{}    `json:"running"`
		Terminated *Exit        `json:"terminated"`
	} `json:"state"`
}

// Exit is how a container ended. Its Message is the content of its terminationMessagePath.
type Exit struct {
	explanation `json:",inline"`
	Code        int `json:"exitCode"`
}

const unpulled, unmade = "has an image that cannot be pulled", "has a container that cannot be created"

// hopeless are the reasons for which a container waits in vain.
var hopeless = map[string]string{
	"ErrImagePull": unpulled, "ErrImageNeverPull": unpulled, "InvalidImageName": unpulled,
	"ImageInspectError": unmade, "CreateContainerConfigError": unmade, "CreateContainerError": unmade,
}

func (p Pod) condition(kind, status string) *condition {
	if i := slices.IndexFunc(p.Status.Conditions, func(c condition) bool { return c.Type == kind && c.Status == status }); i >= 0 {
		return &p.Status.Conditions[i]
	}
	return nil
}

func (p Pod) main() container {
	if i := slices.IndexFunc(p.Status.Containers, func(c container) bool { return c.Name == MainContainer }); i >= 0 {
		return p.Status.Containers[i]
	}
	return container{}
}

// Exit says how the main container ended, or is nil.
func (p Pod) Exit() *Exit { return p.main().State.Terminated }

// MessageLimit is the length to which the kubelet cuts an Exit's Message. The containers of a pod, of every kind, have equal
// shares of 12 KiB, and none has more than 4 KiB.
func (p Pod) MessageLimit() int {
	containers := len(p.Status.InitContainers) + len(p.Status.Containers) + len(p.Status.DebugContainers)
	return min(4<<10, (12<<10)/max(1, containers))
}

// Started reports whether the main container runs, or has run.
func (p Pod) Started() bool { return p.main().State.Running != nil || p.Exit() != nil }

// Deleted reports whether somebody has asked for the pod's removal.
func (p Pod) Deleted() bool { return p.Gone || p.DeletionTimestamp != nil }

// Stopped reports whether the main container neither runs nor can start any more.
func (p Pod) Stopped() bool { return p.Gone || p.Exit() != nil || p.Status.Phase == "Failed" }

// Ended reports whether the main container has ended or waits in vain. Sidecars may run on.
func (p Pod) Ended() bool { return p.Stopped() || !p.Started() && p.stuck() != "" }

func (p Pod) stuck() string {
	for _, c := range slices.Concat(p.Status.InitContainers, p.Status.Containers) {
		// The kubelet's own limit on pulls shows as a failed pull, and passes.
		if w := c.State.Waiting; w != nil && hopeless[w.Reason] != "" && !strings.Contains(w.Message, "QPS exceeded") {
			return fmt.Sprintf("%s (%s)", hopeless[w.Reason], w)
		}
	}
	return ""
}

// Fate says what the cluster did to a pod that has ended, in words that follow its name. It is empty if the main
// container ran and ended by itself.
func (p Pod) Fate() string {
	disruption, exit := p.condition("DisruptionTarget", "True"), p.Exit()
	switch {
	case p.Status.Reason == "Evicted":
		return fmt.Sprintf("was evicted (%s)", strings.TrimSpace(p.Status.Message))
	case disruption != nil:
		return fmt.Sprintf("was evicted (%s)", disruption)
	case p.Deleted():
		return "was deleted"
	case p.Status.Reason != "":
		return fmt.Sprintf("was ended by its node (%s)", p.Status.explanation)
	case exit != nil && exit.Reason == "OOMKilled" && exit.Code != 0:
		return OutOfMemory
	case exit != nil && exit.Reason == "StartError":
		return fmt.Sprintf("could not start its command (%s)", exit.Message)
	case exit != nil:
		return ""
	}
	for _, c := range p.Status.InitContainers {
		if exit := c.State.Terminated; exit != nil && exit.Code != 0 {
			return fmt.Sprintf("has an init container, %s, that exited with code %d (%s)", c.Name, exit.Code, exit)
		}
	}
	return cmp.Or(p.stuck(), "failed")
}

// OutOfMemory is the Fate of a pod that went over its limit.
const OutOfMemory = "ran out of memory (OOMKilled): raise its memory limit"

// Holdup says what a pod that has not started is doing, in words that follow its name.
func (p Pod) Holdup() string {
	if c := p.condition("PodScheduled", "False"); c != nil {
		return fmt.Sprintf("cannot be scheduled (%s)", c)
	}
	for _, c := range slices.Concat(p.Status.InitContainers, p.Status.Containers) {
		if c.State.Waiting != nil {
			return fmt.Sprintf("is starting (%s)", c.State.Waiting)
		}
	}
	return "is starting"
}
