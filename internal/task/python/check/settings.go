package check

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/python"
)

// SameSettings says that the server will have the Airflow settings of this process.
const SameSettings = "same"

// compareSettings returns each of Airflow 2's settings that can change a result, and will be another on the server.
func compareSettings(ctx context.Context, runtime *python.Runtime, serverFile string) ([]dag.Problem, error) {
	if serverFile == SameSettings || serverFile == "" && !hasAirflowSettings() {
		return nil, nil
	}
	if serverFile != "" {
		if _, err := os.Stat(serverFile); err != nil {
			return nil, fmt.Errorf("read the server's settings: %w", err)
		}
		absolute, err := filepath.Abs(serverFile)
		if err != nil {
			return nil, err
		}
		serverFile = absolute
	}
	empty, err := runtime.WriteFiles(nil)
	if err != nil {
		return nil, err
	}
	defer process.RemoveAll(empty) //nolint:errcheck // The supervisor removes what is left.
	environment, err := runtime.Environment(ctx, empty)
	if err != nil {
		return nil, err
	}
	job := python.Job{Kind: "settings", Files: empty, Dir: empty, Output: io.Discard, Details: map[string]any{"server_file": serverFile}}
	var result struct {
		Differences []dag.Problem `json:"differences"`
		Error       string        `json:"error"`
	}
	if err := runtime.Run(ctx, environment, job, &result); err != nil {
		return nil, err
	}
	if result.Error != "" {
		return nil, fmt.Errorf("compare Airflow's settings with the server's: %s", result.Error)
	}
	return result.Differences, nil
}

func hasAirflowSettings() bool {
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "AIRFLOW_") {
			return true
		}
	}
	return false
}
