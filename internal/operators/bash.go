package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/baram-dev/baram/internal/process"
	"github.com/baram-dev/baram/internal/protocol"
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
	if err := json.Unmarshal([]byte(strings.ToValidUTF8(last.String(), "\uFFFD")), &value); err != nil {
		return nil, fmt.Errorf("output_processor is json, but the last line of the output is not JSON (%w): %q",
			err, l.excerpt(last.String(), 200))
	}
	return value, nil
}

func (l *Launch) exitError(subject string, exit process.Exit, lastLine string) error {
	if lastLine == "" {
		return fmt.Errorf("%s %s", subject, exit)
	}
	return fmt.Errorf("%s %s after printing: %s", subject, exit, l.excerpt(lastLine, 300))
}

func (s script) run(ctx context.Context, l *Launch, output io.Writer) (process.Exit, error) {
	path, err := findBash()
	if err != nil {
		return process.Exit{}, fmt.Errorf("install bash where tasks run: %w", err)
	}
	if s.Cwd != "" {
		if info, err := os.Stat(s.Cwd); err != nil || !info.IsDir() {
			return process.Exit{}, fmt.Errorf("cwd %s is not a folder on %s: create it, or leave cwd out", s.Cwd, l.Hostname)
		}
	}
	command := process.Command{Path: path, Args: []string{"-c", s.Command}, Dir: s.Cwd, Output: output}
	if s.Env == nil || s.AppendEnv {
		command.Env = process.Environ()
	}
	command.Env = append(command.Env, s.Env.pairs()...)

	if s.Encoding != "" {
		// Python's latin-1 is latin1 here, while utf-8 and euc-kr keep their dashes.
		encoding, err := htmlindex.Get(strings.Replace(s.Encoding, "latin-", "latin", 1))
		if err != nil {
			return process.Exit{}, fmt.Errorf("output_encoding %q is unknown: use a name such as utf-8, latin1 or euc-kr", s.Encoding)
		}
		decoded := transform.NewWriter(output, encoding.NewDecoder())
		defer decoded.Close()
		command.Output = decoded
	}
	if len(s.Command) > longestArgument {
		file, err := l.tempFile("script-*.sh", s.Command)
		if err != nil {
			return process.Exit{}, err
		}
		defer os.Remove(file)
		command.Args = []string{file}
	}
	l.Logf("Running: %s", l.excerpt(s.Command, 16<<10))
	return l.run(ctx, command)
}

// tempFile writes a private file outside the scratch folder, which must start empty. The caller removes it.
func (l *Launch) tempFile(pattern, content string) (string, error) {
	file, err := os.CreateTemp(l.Processes.Home(), pattern)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
