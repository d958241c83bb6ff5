package operators

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/text/codec"
)

// Variables returns what every process of a task finds in its environment: Airflow's context, and BARAM_FILES.
func (l *Launch) Variables() []string {
	variables := []string{
		"AIRFLOW_CTX_DAG_ID=" + l.DagID,
		"AIRFLOW_CTX_TASK_ID=" + l.TaskID,
		"AIRFLOW_CTX_DAG_RUN_ID=" + l.Run.RunID,
		"AIRFLOW_CTX_TRY_NUMBER=" + strconv.Itoa(l.TryNumber),
		"BARAM_FILES=" + l.Files,
	}
	if date := l.Run.LogicalDate; date != nil {
		variables = append(variables, "AIRFLOW_CTX_LOGICAL_DATE="+isoformat(*date))
		if !l.DAG.IsAirflow3() {
			variables = append(variables, "AIRFLOW_CTX_EXECUTION_DATE="+isoformat(*date))
		}
	}
	if l.Task.Owner != "" {
		variables = append(variables, "AIRFLOW_CTX_DAG_OWNER="+l.Task.Owner)
	}
	if len(l.Task.Email) > 0 {
		variables = append(variables, "AIRFLOW_CTX_DAG_EMAIL="+strings.Join(l.Task.Email, ","))
	}
	return variables
}

// run runs a program for the task, in the scratch folder unless the command names another.
func (l *Launch) run(ctx context.Context, command process.Command) (exit process.Exit, err error) {
	if ctx.Err() != nil {
		return exit, context.Cause(ctx)
	}
	command.Dir, err = l.workingFolder(command.Dir)
	if err != nil {
		return exit, err
	}
	command.Env, err = l.withPrograms(slices.Concat(command.Env, l.Variables()), nil)
	if err != nil {
		return exit, err
	}
	p, err := l.Processes.Start(command)
	switch {
	case errors.Is(err, syscall.E2BIG):
		return exit, fmt.Errorf("%w: a variable or argument is too long for the system, so pass it in a file", err)
	case errors.Is(err, syscall.EINVAL):
		return exit, fmt.Errorf("%w: the command or its environment holds a NUL character, which no program can be given", err)
	case err != nil:
		return exit, err
	}
	l.SetPID(p.PID)
	return p.WaitForOutput(ctx, func() {
		l.Logf("The command has exited, and the task waits for background jobs that still hold its output. " +
			"To leave one running, start it with `>/dev/null 2>&1 &`.")
	})
}

func (l *Launch) workingFolder(named string) (string, error) {
	if named != "" {
		return named, nil
	}
	return l.Scratch()
}

// errorLine is how much of a last line to keep when only an error will quote it.
const errorLine = 4 << 10

// lastLine keeps the last line that is written to it, up to a limit.
type lastLine struct {
	limit int
	line  []byte
	ended bool // the line has had its newline, so the next byte begins another
}

func (w *lastLine) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	body, ended := bytes.CutSuffix(p, []byte("\n"))
	start := bytes.LastIndexByte(body, '\n') + 1
	if w.ended || start > 0 {
		w.line = w.line[:0]
	}
	body = body[start:]
	w.line = append(w.line, body[:min(len(body), w.limit-len(w.line))]...)
	w.ended = ended
	return len(p), nil
}

// String gives the line as Airflow does: with invalid bytes as \xNN, and without what Python counts as white space at its end.
func (w *lastLine) String() string {
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || '\x1c' <= r && r <= '\x1f' }
	return strings.TrimRightFunc(codec.Escape(string(w.line)), isSpace)
}
