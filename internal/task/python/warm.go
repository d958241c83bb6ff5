package python

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/task/process"
)

// boot first forgets any other release of the SDK, which pip may have installed with a start-up hook.
const boot = `
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if not type(finder).__module__.startswith("baram_sdk.")]
for name in [name for name in sys.modules if name.partition(".")[0] == "baram_sdk"]:
    del sys.modules[name]
runtime, sdk, *extra = sys.argv[1:]
sys.path[:] = [sdk, *filter(None, sys.path), *extra]
sys.argv[:] = ["baram"]
from importlib import import_module
from baram_sdk.runtime.warm import main
main(import_module(runtime))`

const spareForks = 2

// warmKey tells interpreters apart. An environment may have two, since one process cannot have both kinds of airflow.
type warmKey struct {
	*Environment
	airflow3 bool
}

// warmInterpreter is the process of sdk/python/baram_sdk/runtime/warm.py.
type warmInterpreter struct {
	airflow3 bool
	stamp    string
	stop     context.CancelFunc
	output   tail
	gone     chan struct{}

	sending sync.Mutex
	orders  *net.UnixConn
	// spares have been ordered ahead, so that a job does not wait for a fork and its page faults.
	spares []*fork

	// These belong to the runtime's lock. Its forks die with it, so it is stopped only when it has no users.
	users int
	idle  *time.Timer
}

// acquire returns the environment's warm interpreter, which stays until release is called.
func (r *Runtime) acquire(e warmKey) (w *warmInterpreter, release func(), err error) {
	stamp := e.stamp()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		return nil, nil, errClosed
	}
	w = r.warm[e]
	if w == nil || w.stamp != stamp {
		r.retire(e, w)
		w, err = r.startWarm(e)
		if err != nil {
			return nil, nil, fmt.Errorf("start Python: %w", err)
		}
		w.stamp, r.warm[e] = stamp, w
	}
	w.users++
	r.background.Add(1)
	return w, func() {
		defer r.background.Done()
		r.mu.Lock()
		defer r.mu.Unlock()
		w.users--
		if r.warm[e] != w {
			r.retire(e, w)
		} else {
			w.idle.Reset(r.options.IdleTime)
		}
	}, nil
}

// retire gives an interpreter no more jobs. The caller holds the lock.
func (r *Runtime) retire(e warmKey, w *warmInterpreter) {
	if r.warm[e] == w {
		delete(r.warm, e)
	}
	if w != nil && w.users == 0 {
		w.idle.Stop()
		w.stop()
	}
}

func (r *Runtime) startWarm(e warmKey) (*warmInterpreter, error) {
	sdk, err := r.unpackSDK()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	w := &warmInterpreter{airflow3: e.airflow3, orders: ours, gone: make(chan struct{})}
	runtime := "baram_sdk.runtime.imitation"
	if e.airflow3 {
		runtime = "baram_sdk.hosted.runtime"
	}
	command := process.Command{
		Path: e.Program, Args: []string{"-c", boot, runtime, sdk}, Dir: r.processes.Home(), Output: &w.output,
		ExtraFiles: []*os.File{theirs},
		// A DAG that loops over a set must get the same order at its upload and in each of its tasks.
		Env: append(process.Environ(), "PYTHONHASHSEED=0"),
	}
	if r.options.OneLaunch && e.airflow3 {
		command.Env = append(command.Env, "BARAM_ONE_LAUNCH=1")
	}
	switch {
	case e.virtual:
		command.Env = append(command.Env, "VIRTUAL_ENV="+e.dir, "PATH="+filepath.Dir(e.Program)+":"+os.Getenv("PATH"))
	case e.dir != "":
		command.Args = append(command.Args, e.dir)
	}
	p, err := r.processes.Start(command)
	if err != nil {
		_ = ours.Close()
		return nil, err
	}
	ctx, stop := context.WithCancel(r.life)
	w.stop = stop
	w.idle = time.AfterFunc(r.options.IdleTime, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if w.users == 0 {
			r.retire(e, w)
		}
	})
	r.background.Go(func() {
		if exit, err := p.Wait(ctx); err == nil {
			fmt.Fprintf(&w.output, "\nThe interpreter %s.", exit)
		}
		_ = ours.Close()
		w.sending.Lock()
		w.dropSpares()
		w.sending.Unlock()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.retire(e, w)
		close(w.gone)
	})
	return w, nil
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock() // Not every system can make the pair close-on-exec in one call.
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "python"), os.NewFile(uintptr(pair[1]), "python")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		_ = theirs.Close()
		return nil, nil, err
	}
	return conn.(*net.UnixConn), theirs, nil
}

// order sends a length and a body, and with them descriptors. The caller holds w.sending.
func (w *warmInterpreter) order(body []byte, files ...*os.File) error {
	var rights []byte
	if len(files) > 0 {
		descriptors := make([]int, len(files))
		for i, file := range files {
			descriptors[i] = int(file.Fd())
		}
		rights = syscall.UnixRights(descriptors...)
	}
	_, _, err := w.orders.WriteMsgUnix(binary.BigEndian.AppendUint32(nil, uint32(len(body))), rights, nil)
	if err == nil && len(body) > 0 {
		_, err = w.orders.Write(body)
	}
	return err
}

// preload has the interpreter import what a fork has had to import by itself.
func (w *warmInterpreter) preload(wanted []byte) error {
	w.sending.Lock()
	defer w.sending.Unlock()
	w.dropSpares()
	return w.order(wanted)
}

// dropSpares ends the spare forks, which exit when they find their channel closed.
func (w *warmInterpreter) dropSpares() {
	for _, spare := range w.spares {
		spare.close()
	}
	w.spares = nil
}

// lost is the error for a job whose warm interpreter has ended.
func (w *warmInterpreter) lost() error {
	w.stop()
	<-w.gone
	return fmt.Errorf("the Python interpreter has stopped: %s", &w.output)
}
