package kube

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func read[T any](t *testing.T, text string) (value T) {
	t.Helper()
	data, err := yaml.ToJSON([]byte("---\n" + text))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestMerge(t *testing.T) {
	for _, c := range [][3]string{
		{`{a: {b: 1, c: 1}, d: x}`, `{a: {c: 2, b: null}, d: ""}`, `{a: {b: 1, c: 2}, d: x}`},
		{`{args: [a, b]}`, `{args: [c]}`, `{args: [c]}`},
		{`{l: [{name: a, x: 1}, {key: k}]}`, `{l: [{name: a, z: 2}, {key: k}]}`, `{l: [{name: a, x: 1, z: 2}, {key: k}, {key: k}]}`},
		{`{l: [{name: v, mountPath: /a}]}`, `{l: [{name: v, mountPath: /b}]}`, `{l: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]}`},
		{`{env: [{name: A, valueFrom: {x: 1}}]}`, `{env: [{name: A, value: ""}]}`, `{env: [{name: A, value: ""}]}`},
	} {
		under := read[Manifest](t, c[0])
		if got := Merge(under, read[Manifest](t, c[1])); !reflect.DeepEqual(got, read[Manifest](t, c[2])) {
			t.Errorf("%s over %s gives %v", c[1], c[0], got)
		}
		if !reflect.DeepEqual(under, read[Manifest](t, c[0])) {
			t.Errorf("%s was changed to %v", c[0], under)
		}
	}
}

func TestAnyIDMakesValidNamesAndLabels(t *testing.T) {
	for _, id := range []string{"", "_", "서울", "Sales_ETL.load", "manual__2026-01-01T00:00:00+00:00", strings.Repeat("ab_", 83)} {
		name := Name(id, protocol.Ref{AttemptID: "a", Round: 1}, "runner")
		problems := validation.IsDNS1123Label(name)
		for _, label := range Describe(id, id, id, 0, 1)["metadata"].(Manifest)["labels"].(Manifest) {
			problems = append(problems, validation.IsValidLabelValue(label.(string))...)
		}
		if len(problems) > 0 || name == Name(id, protocol.Ref{AttemptID: "a", Round: 2}, "runner") {
			t.Errorf("%q gives %s: %v", id, name, problems)
		}
	}
}

// These are the states that a one-node cluster with no registry cannot be brought to.
func TestFates(t *testing.T) {
	for status, want := range map[string]string{
		`{phase: Failed, reason: Evicted, message: "The node was low on resource: memory. "}`:                       "was evicted (The node was low on resource: memory.)",
		`{phase: Failed, reason: DeadlineExceeded, message: too long}`:                                              "was ended by its node (DeadlineExceeded: too long)",
		`{containerStatuses: [{name: base, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]}`:              OutOfMemory,
		`{containerStatuses: [{name: base, state: {waiting: {reason: ErrImagePull, message: not found}}}]}`:         "has an image that cannot be pulled (ErrImagePull: not found)",
		`{containerStatuses: [{name: base, state: {waiting: {reason: ErrImagePull, message: pull QPS exceeded}}}]}`: "",
		`{phase: Failed, initContainerStatuses: [{name: git, state: {terminated: {exitCode: 2, reason: Error}}}]}`:  "has an init container, git, that exited with code 2 (Error)",
	} {
		pod := read[Pod](t, "status: "+status)
		if pod.Ended() != (want != "") || pod.Ended() && pod.Fate() != want {
			t.Errorf("%s: ended is %v, and its fate %q", status, pod.Ended(), pod.Fate())
		}
	}
}

func TestOnlyAQuotaThatCanHoldThePodIsWaitedFor(t *testing.T) {
	for message, want := range map[string]bool{
		"exceeded quota: q, requested: pods=1, used: pods=4, limited: pods=4":                                        false,
		"exceeded quota: q, requested: memory=1Gi, used: memory=1Mi, limited: memory=1024Mi":                         false,
		"exceeded quota: q, requested: cpu=900m, used: cpu=500m, limited: cpu=1":                                     false,
		"exceeded quota: q, requested: pods=1, used: pods=0, limited: pods=0":                                        true,
		"exceeded quota: q, requested: cpu=1,memory=2Gi, used: cpu=4,memory=1Gi, limited: cpu=4,memory=1536Mi":       true,
		"exceeded quota: q, requested: requests.a.io/gpu=2, used: requests.a.io/gpu=0, limited: requests.a.io/gpu=1": true,
		"status unknown for quota: q, resources: pods":                                                               false,
		"failed quota: q: must specify limits.memory for: base":                                                      true,
	} {
		err := apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "p", errors.New(message))
		if got := Refused(err); got != want {
			t.Errorf("%s: refused is %v", message, got)
		}
	}
}
