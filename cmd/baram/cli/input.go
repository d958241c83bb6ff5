package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/cmd/baram/cli/transfer"
)

// arg returns an argument, or "" for an optional one that is absent.
func (c *call) arg(i int) string {
	if i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

// terminalOf returns the descriptor of a stream that is a terminal.
func terminalOf(stream any) (int, bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// await runs a read that may block for ever, and gives up on it at Ctrl-C.
func (c *call) await(read func() (string, error)) (text string, err error) {
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := read()
		answered <- answer{text, err}
	}()
	select {
	case a := <-answered:
		return a.text, a.err
	case <-c.ctx.Done():
		return "", errors.New("interrupted")
	}
}

func (c *call) readLine() (string, error) {
	line, err := bufio.NewReader(c.cmd.InOrStdin()).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

// ask puts a question to a person. When there is none, the error names the flag that answers it.
func (c *call) ask(question, flag string) (string, error) {
	if _, ok := terminalOf(c.cmd.InOrStdin()); !ok {
		return "", misuse("there is no terminal to ask at; pass %s", flag)
	}
	fmt.Fprint(c.cmd.ErrOrStderr(), question)
	return c.await(c.readLine)
}

// askSecret reads a line without showing it, from a terminal or a pipe.
func (c *call) askSecret(name string) (secret string, err error) {
	if fd, ok := terminalOf(c.cmd.InOrStdin()); ok {
		if state, err := term.GetState(fd); err == nil {
			defer term.Restore(fd, state) //nolint:errcheck // It matters only after Ctrl-C, when nothing else can be done.
		}
		fmt.Fprintf(c.cmd.ErrOrStderr(), "%s: ", name)
		defer c.say("")
		secret, err = c.await(func() (string, error) {
			typed, err := term.ReadPassword(fd)
			return string(typed), err
		})
	} else {
		secret, err = c.await(c.readLine)
	}
	if err == nil && secret == "" {
		err = fmt.Errorf("the %s is empty; type it, or pipe it to standard input", strings.ToLower(name))
	}
	return secret, err
}

func addYesFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolP("yes", "y", false, "do not ask for confirmation")
	return cmd
}

func (c *call) confirm(format string, args ...any) error {
	if yes, _ := c.cmd.Flags().GetBool("yes"); yes {
		return nil
	}
	answer, err := c.ask(fmt.Sprintf(format, args...)+" [y/N] ", "--yes")
	if err == nil && !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		err = errors.New("not confirmed; nothing was changed")
	}
	return err
}

// readText reads a text file, or standard input for "-".
func (c *call) readText(name string) ([]byte, error) {
	if name == "-" {
		text, err := c.await(func() (string, error) {
			text, err := transfer.ReadText(c.cmd.InOrStdin())
			return string(text), err
		})
		return []byte(text), err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := transfer.ReadText(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

const confUsage = "the run's conf: a `JSON` object, or @FILE to read one"

// parseConf keeps the bytes, and so the order of keys and the digits of large numbers.
func (c *call) parseConf(value string) (json.RawMessage, error) {
	return c.parseObject("--conf", value)
}

// parseObject is parseConf for any flag that takes a JSON object.
func (c *call) parseObject(flag, value string) (conf json.RawMessage, err error) {
	if value == "" {
		return nil, nil
	}
	conf = []byte(value)
	if name, ok := strings.CutPrefix(value, "@"); ok {
		conf, err = c.readText(name)
		if err != nil {
			return nil, err
		}
	}
	if err := json.Unmarshal(conf, new(map[string]json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, misuse(`%s is not JSON (%v, at byte %d); write it like %[1]s '{"age": 12}'`, flag, syntax, syntax.Offset)
		}
		return nil, misuse(`%s must be a JSON object, like %[1]s '{"age": 12}'`, flag)
	}
	return conf, nil
}

// timeFlag takes a day or a time, which is in UTC unless it has an offset.
type timeFlag struct {
	at      *api.Time
	dayOnly bool
}

func (f *timeFlag) Type() string { return "date" }

func (f *timeFlag) String() string {
	if f.at == nil {
		return ""
	}
	return f.at.String()
}

func (f *timeFlag) Set(text string) error {
	var at api.Time
	if at.Bind(text) != nil {
		return errors.New("write a date like 2026-01-31, 2026-01-31T06:00:00 (UTC) or 2026-01-31T06:00:00+09:00")
	}
	f.at, f.dayOnly = &at, len(text) == len(time.DateOnly)
	return nil
}

// dateRange is the pair of flags that bound logical dates.
type dateRange struct{ start, end timeFlag }

func (r *dateRange) addFlags(cmd *cobra.Command) {
	cmd.Flags().VarP(&r.start, "start-date", "s", "the earliest logical date")
	cmd.Flags().VarP(&r.end, "end-date", "e", "the latest logical date")
}

// choiceFlag takes one of a few words. The first is the default.
type choiceFlag struct {
	value   string
	choices []string
}

func addChoice(cmd *cobra.Command, name, shorthand, usage string, choices ...string) *choiceFlag {
	f := &choiceFlag{choices[0], slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })}
	cmd.Flags().VarP(f, name, shorthand, usage+": "+strings.Join(f.choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	return f
}

func (f *choiceFlag) Type() string   { return "string" }
func (f *choiceFlag) String() string { return f.value }

func (f *choiceFlag) Set(text string) error {
	if !slices.Contains(f.choices, text) {
		return fmt.Errorf("choose one of %s", strings.Join(f.choices, ", "))
	}
	f.value = text
	return nil
}

// val returns what p points at, or the zero value.
func val[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// unlessZero turns a flag that was left alone into a parameter that is left out.
func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
