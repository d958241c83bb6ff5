package python

import (
	"context"
	"time"
)

// signalLead is how long a stopped task's debugger goes on waiting for a line, so that the task hears of its stop by the
// signal, which runs on_kill, and not by the end of its input.
const signalLead = 250 * time.Millisecond

// Console is the terminal of the one person whose task a Runtime runs. A server has none, and there a breakpoint is an error.
// See baram_sdk/runtime/debugger.py.
type Console struct {
	// ReadLine returns what is typed next, with its line break, or "" at the end of the input or of ctx.
	ReadLine func(ctx context.Context) string
	// PostMortem opens the debugger where a task fails.
	PostMortem bool
}

// modeFor says what a breakpoint does in a job.
func (c *Console) modeFor(job Job) string {
	switch {
	case c == nil:
		return ""
	case job.Debugged == nil: // Nobody sees its output as it is written.
		return "pass"
	case c.PostMortem:
		return "post_mortem"
	}
	return "stop"
}

// calls answers the debugger of a job. running ends when the job is told to stop.
func (c *Console) calls(running context.Context, job Job) Calls {
	if c == nil || job.Debugged == nil {
		return nil
	}
	return Calls{
		"debugging": func(context.Context, *Call) (any, error) {
			job.Debugged()
			return running.Err() == nil, nil
		},
		"read_line": func(ctx context.Context, _ *Call) (any, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(running, func() { time.AfterFunc(signalLead, cancel) })()
			return c.ReadLine(ctx), nil
		},
	}
}
