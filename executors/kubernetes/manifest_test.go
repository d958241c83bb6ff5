package kubernetes

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/dag"
)

func readTemplate(t *testing.T, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "pod.yaml")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	template, err := ReadTemplate(file, "")
	if err != nil {
		return err.Error()
	}
	text, err := json.Marshal(template)
	return fmt.Sprint(string(text), err)
}

func TestATemplateReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "spec:\n  containers:\n    - {name: worker, image: etl}\n"
	const want = `{"spec":{"containers":[{"image":"etl","name":"base"}],"enableServiceLinks":false}}<nil>`
	for _, content := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + strings.TrimSpace(clean),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		`{"spec": {"containers": [{"image": "etl"}]}}`, `spec: {containers: [{<<: {image: old}, image: etl}]}`,
	} {
		if got := readTemplate(t, content); got != want {
			t.Errorf("%q gives %s", content, got)
		}
	}
}

func TestABadTemplateIsRefusedWithItsCause(t *testing.T) {
	for content, want := range map[string]string{
		"kind: Deployment\nspec: {}":      "manifest of a Pod",
		"kind: Pod":                       "manifest of a Pod",
		"spec: {}\nspec: {}":              "already defined",
		"spec: {containers: [{name: a}]}": "needs an image",
		"spec: [":                         "pod.yaml",
	} {
		if got := readTemplate(t, content); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", content, got)
		}
	}
}

func TestAPodThatCannotBeAsTheTaskAsksIsRefused(t *testing.T) {
	e := New(Config{Client: &kube.Client{Namespace: "tasks"}})
	for config, want := range map[string]string{
		`{"unsupported": ["pod_template_file is not read"]}`:       "pod_template_file is not read",
		`{"pod_override": {"metadata": {"namespace": "finance"}}}`: `the namespace "finance"`,
		`{"pod_override": {"metadata": {"namespace": "tasks"}}}`:   "<nil>",
	} {
		_, err := e.manifest(executors.Launch{Task: &dag.Task{ExecutorConfig: []byte(config)}})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", config, err)
		}
	}
}
