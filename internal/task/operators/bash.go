package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/text/transform"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/codec"
)

// longestArgument is where a script moves to a file: Linux refuses an argument of 128 KiB.
const longestArgument = 100 << 10

var findBash = sync.OnceValues(func() (string, error) { return exec.LookPath("bash") })

// script holds the arguments that the bash operator and the bash sensor share.
type script struct {
	Command   string  `json:"bash_command"`
	Env       textMap `json:"env"`
	AppendEnv bool    `json:"append_env"`
	Cwd       string  `json:"cwd"`
	Encoding  string  `json:"output_encoding"`
	// fromFile has bash read the command from a file. A script can tell, by $0 and BASH_SOURCE, and pgrep -f does not find
	// the script's own text among the arguments.
	fromFile bool
}

func bash(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		script
		SkipCodes []int  `json:"skip_on_exit_code"`
		Processor string `json:"output_processor"`
	}{SkipCodes: []int{99}}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	var err error
	args.fromFile, err = l.namesScript(ctx)
	if err != nil {
		return nil, err
	}
	last := lastLine{limit: errorLine}
	if l.Task.DoXComPush {
		last.limit = l.Limits.XCom + 1
	}
	exit, err := args.run(ctx, l, io.MultiWriter(l.Log, &last))
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(args.SkipCodes, exit.Code):
		return nil, Skip("The command %s, which skips the task.", exit)
	case exit.Code != 0:
		return nil, l.exitError("the command", exit, last.String())
	case !l.Task.DoXComPush:
		return nil, nil
	}
	if err := l.Limits.CheckXCom(protocol.ReturnValue, len(last.line)); err != nil {
		return nil, fmt.Errorf("the last line of the output is the task's result, and %w", err)
	}
	if args.Processor != "json" {
		return encode(last.String()), nil
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(last.String()), &value); err != nil {
		return nil, fmt.Errorf("output_processor is json, but the last line of the output is not JSON (%w): %q",
			err, l.excerpt(last.String(), 200))
	}
	return value, nil
}

// namesScript reports whether bash_command was written as the name of a script.
func (l *Launch) namesScript(ctx context.Context) (bool, error) {
	mapped, err := l.Mapped(ctx)
	if err != nil {
		return false, err
	}
	written := l.Task.Args["bash_command"]
	for _, arg := range mapped {
		if arg.Name == "bash_command" && l.DAG.MappedGroup(l.Task) == nil {
			written = arg.Value
		}
	}
	return slices.ContainsFunc(spec.TemplateFields(l.Task.Operator), func(field spec.TemplateField) bool {
		return field.Name == "bash_command" && field.IsFile(asText(written))
	}), nil
}

func (l *Launch) exitError(subject string, exit process.Exit, lastLine string) error {
	err := fmt.Errorf("%s %s", subject, exit)
	if lastLine != "" {
		err = fmt.Errorf("%w after printing: %s", err, l.excerpt(lastLine, 300))
	}
	return causedError{err, dag.Cause{ExitCode: exit.Code}}
}

func (s script) run(ctx context.Context, l *Launch, output io.Writer) (process.Exit, error) {
	path, err := findBash()
	if err != nil {
		return process.Exit{}, fmt.Errorf("install bash where tasks run: %w", err)
	}
	if s.Cwd != "" && !isFolder(s.Cwd) {
		return process.Exit{}, fmt.Errorf("cwd %s is not a folder on %s: create it, or leave cwd out", s.Cwd, l.Hostname)
	}
	command := process.Command{Path: path, Args: []string{"-c", s.Command}, Dir: s.Cwd, Output: output}
	if s.Env == nil || s.AppendEnv {
		command.Env = process.Environ()
	}
	command.Env = append(command.Env, s.Env.pairs()...)

	if s.Encoding != "" {
		decoder, err := codec.NewDecoder(s.Encoding)
		if err != nil {
			return process.Exit{}, fmt.Errorf("output_encoding %w", err)
		}
		decoded := transform.NewWriter(output, decoder)
		defer decoded.Close()
		command.Output = decoded
	}
	if s.fromFile || len(s.Command) > longestArgument {
		file, err := s.write(l)
		if err != nil {
			return process.Exit{}, fmt.Errorf("write the script to a file: %w", err)
		}
		defer os.Remove(file)
		command.Args = []string{file}
	}
	l.Logf("Running: %s", l.excerpt(s.Command, 16<<10))
	return l.run(ctx, command)
}

// write puts the command in a file, which the caller removes. As in Airflow, a script lies in the folder that it runs in,
// so that `dirname $0` leads there. A command that is merely long stays out of that folder.
func (s script) write(l *Launch) (string, error) {
	if !s.fromFile {
		return writeScript(l.Processes.Home(), s.Command)
	}
	dir, err := l.workingFolder(s.Cwd)
	if err != nil {
		return "", err
	}
	file, err := writeScript(dir, s.Command)
	if err != nil { // A task may run in a folder that it cannot write to.
		return writeScript(l.Processes.Home(), s.Command)
	}
	return file, nil
}

// writeScript returns the full path of a new file that only its owner can read, since a command may hold secrets.
func writeScript(dir, content string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, "tmp*.sh")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
