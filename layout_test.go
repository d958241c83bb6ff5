// Package baram holds the tests of the module as a whole.
package baram

import (
	"os/exec"
	"strings"
	"testing"
)

// The linter sees only direct imports. This test follows them to their end.
func TestPackagesReachOnlyWhatLiesBelowThem(t *testing.T) {
	const gorm, module = "gorm.io", "github.com/baram-dev/baram/"
	for pattern, forbidden := range map[string][]string{
		"./internal/...":   {gorm, "models", "scheduler", "executors", "server", "cmd", "testkit"},
		"./executors/...":  {gorm, "models", "scheduler", "server", "cmd", "testkit"},
		"./server/...":     {"cmd", "testkit"},
		"./server":         {"server/v1", "server/v2", "server/resources", "server/attempts"},
		"./server/v2":      {"server/v1"},
		"./scheduler/...":  {"server", "cmd", "testkit", "internal/task/runner"},
		"./models/...":     {"scheduler", "executors", "server", "cmd", "testkit"},
		"./internal/dag":   {"api", "internal/templates", "internal/dag/load", "internal/dag/spec"},
		"./api":            {"internal", "models"},
		"./clients/go/...": {"internal", "models"},
		"./models/record":  {gorm},
		"./scheduler/core": {gorm, "scheduler/cluster", "server", "cmd"},
		"./cmd/...":        {"testkit"},
	} {
		output, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", pattern).Output()
		if err != nil {
			t.Fatalf("go list %s: %v", pattern, err)
		}
		for _, reached := range strings.Fields(string(output)) {
			for _, folder := range forbidden {
				if strings.HasPrefix(strings.TrimPrefix(reached, module)+"/", folder+"/") {
					t.Errorf("%s reaches %s", pattern, reached)
				}
			}
		}
	}
}
