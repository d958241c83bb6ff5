package python

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"

	"github.com/baram-dev/baram/internal/task/process"
)

var errGone = errors.New("the interpreter takes no more orders")

// fork is a child of a warm interpreter, waiting for its job.
type fork struct {
	pid     int
	channel *net.UnixConn
	// messages is the standard input of a fork that hosts Airflow 3, and otherwise nil.
	messages *net.UnixConn
	output   *os.File
	report   *os.File
	reports  *bufio.Reader
}

// fork returns a fork that is ready for a job.
func (w *warmInterpreter) fork(ctx context.Context) (*fork, error) {
	w.sending.Lock()
	err := w.stock(1)
	if err != nil {
		w.sending.Unlock()
		if errors.Is(err, errGone) {
			err = w.lost()
		}
		return nil, err
	}
	f := w.spares[0]
	w.spares = w.spares[1:]
	w.sending.Unlock()

	stop := context.AfterFunc(ctx, func() { _ = f.report.Close() })
	_, err = fmt.Fscanln(f.reports, &f.pid)
	switch {
	case !stop():
		f.close()
		return nil, context.Cause(ctx)
	case err != nil:
		f.close()
		return nil, w.lost()
	}
	return f, nil
}

// restock orders the forks for the next jobs.
func (w *warmInterpreter) restock() {
	w.sending.Lock()
	defer w.sending.Unlock()
	_ = w.stock(spareForks) // The job that finds none will try again, and report why not.
}

func (w *warmInterpreter) stock(count int) error {
	for len(w.spares) < count {
		f := &fork{}
		theirs := make([]*os.File, 3, 4)
		var errs [4]error
		f.channel, theirs[0], errs[0] = socketPair()
		f.output, theirs[1], errs[1] = os.Pipe()
		f.report, theirs[2], errs[2] = os.Pipe()
		if w.airflow3 {
			theirs = theirs[:4]
			f.messages, theirs[3], errs[3] = socketPair()
		}
		err := errors.Join(errs[:]...)
		if err == nil && w.order(nil, theirs...) != nil {
			err = errGone
		}
		for _, file := range theirs {
			_ = file.Close()
		}
		if err != nil {
			f.close()
			return err
		}
		f.reports = bufio.NewReaderSize(f.report, 32)
		w.spares = append(w.spares, f)
	}
	return nil
}

// exit waits for the fork's end. It fails if the warm interpreter ends first.
func (f *fork) exit() (process.Exit, error) {
	var status syscall.WaitStatus
	if _, err := fmt.Fscanln(f.reports, &status); err != nil {
		return process.Exit{}, io.ErrUnexpectedEOF
	}
	if status.Signaled() {
		return process.Exit{Code: -1, Signal: status.Signal()}, nil
	}
	return process.Exit{Code: status.ExitStatus()}, nil
}

func (f *fork) close() {
	f.hangUp()
	_, _ = f.output.Close(), f.report.Close()
}

// hangUp closes the sockets on which the fork asks for things.
func (f *fork) hangUp() {
	for _, socket := range []*net.UnixConn{f.channel, f.messages} {
		if socket != nil {
			_ = socket.Close()
		}
	}
}
