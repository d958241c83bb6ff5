package python

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// HostedCalls are the calls of Baram's own that a task or a callback on Airflow 3 may make.
func HostedCalls(session *tasksdk.Session) Calls {
	return Calls{
		"escape": func(ctx context.Context, c *Call) (any, error) {
			request := escapeRequest{Assignment: session.Assignment, OtherRuns: session.RunsRead()}
			if err := json.Unmarshal(c.Data, &request); err != nil {
				return nil, err
			}
			return request.answer(ctx, session.Source, session.DAG)
		},
	}
}

// HostedVariables passes the server's settings on to Airflow 3.
func HostedVariables(baseURL string) []string {
	if baseURL == "" {
		return nil
	}
	return []string{"AIRFLOW__API__BASE_URL=" + strings.TrimSuffix(baseURL, "/") + "/"}
}

// EnvironmentFor returns the environment in which an upload's files run, on Airflow 3 or on Baram's own SDK.
func (r *Runtime) EnvironmentFor(ctx context.Context, files string, airflow3 bool) (*Environment, error) {
	if airflow3 {
		return r.Airflow3(ctx, files)
	}
	return r.Environment(ctx, files)
}

// InstallsPackages reports whether pip or uv may run.
func (r *Runtime) InstallsPackages() bool { return r.options.InstallPackages }
