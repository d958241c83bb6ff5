// Package operators holds what tasks do: one file for each operator, and the Launch that they all work through. The
// arguments of an operator are declared by its schema in api/openapi.yaml.
package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Operator does the work of a task.
type Operator interface {
	// Execute returns the task's result as JSON, or nil for none. It must return soon after ctx ends, and leave no
	// process behind. An error fails the try, unless it comes from Skip, Fatal or is a *Pause.
	Execute(ctx context.Context, l *Launch) (json.RawMessage, error)
}

// Func is an Operator that keeps no state between launches.
type Func func(ctx context.Context, l *Launch) (json.RawMessage, error)

// Execute calls f.
func (f Func) Execute(ctx context.Context, l *Launch) (json.RawMessage, error) { return f(ctx, l) }

// Registry holds operators by the name that a compiled document gives them.
type Registry map[string]Operator

// Builtin returns the operators that need no Python.
func Builtin() Registry {
	return Registry{
		"empty":           Func(func(context.Context, *Launch) (json.RawMessage, error) { return nil, nil }),
		"bash":            Func(bash),
		"branch":          Func(branch),
		"latest_only":     Func(latestOnly),
		"trigger_dag_run": Func(triggerDagRun),
		"http":            Func(httpCall),
		"sql":             Func(sqlQuery),
		"spark_submit":    Func(sparkSubmit),
		"grpc":            Func(grpcCall),
		"kubernetes_pod":  Func(kubernetesPod),
		"email":           Func(email),
		"approval":        Func(approval),

		"file_sensor":          Func(fileSensor),
		"bash_sensor":          Func(bashSensor),
		"http_sensor":          Func(httpSensor),
		"sql_sensor":           Func(sqlSensor),
		"external_task_sensor": Func(externalTaskSensor),
		"time_delta_sensor":    Func(timeDeltaSensor),
		"date_time_sensor":     Func(dateTimeSensor),
	}
}

type skipError struct{ error }

// Skip returns the error that ends a task as skipped.
func Skip(format string, args ...any) error { return skipError{fmt.Errorf(format, args...)} }

type fatalError struct{ error }

// Fatal marks an error as one that fails the task whatever retries it has left.
func Fatal(err error) error { return fatalError{err} }

type retryError struct {
	error
	delay *time.Duration
}

// RetryAfter adds a retry policy's decision to an error: the delay before the next try, unless it is nil, and the reason,
// which may be empty.
func RetryAfter(err error, delay *time.Duration, reason string) error {
	return retryError{withReason(err, reason), delay}
}

func withReason(err error, reason string) error {
	if reason == "" {
		return err
	}
	return fmt.Errorf("%w (retry policy: %s)", err, reason)
}

// Pause is the error that gives up the task's slot until it is launched again.
type Pause struct {
	protocol.Wait
	// Rescheduled is set for a sensor that asks for mode reschedule. As in Airflow, execution_timeout then bounds each
	// launch by itself. Any other pause stands for a wait that Airflow spends running, so it counts towards the timeout.
	Rescheduled bool
}

func (p *Pause) Error() string { return p.Reason }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
