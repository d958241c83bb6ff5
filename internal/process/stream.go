package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// largestPipe is the most that a pipe can hold, even one that a program has enlarged.
const largestPipe = 1 << 20

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Stream copies the reading end of an os.Pipe to w, whose errors it ignores. Call drain when the writers that matter are
// gone: it copies what the pipe still holds and closes it, without waiting for a daemon that has kept the other end.
func Stream(pipe *os.File, w io.Writer) (drain func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		buffer := buffers.Get().(*[64 << 10]byte)
		defer buffers.Put(buffer)
		for {
			n, err := pipe.Read(buffer[:])
			if n > 0 {
				_, _ = w.Write(buffer[:n])
			}
			if errors.Is(err, os.ErrDeadlineExceeded) {
				copyBuffered(pipe, w, buffer[:])
			}
			if err != nil {
				return
			}
		}
	}()
	return func() {
		_ = pipe.SetReadDeadline(time.Unix(1, 0))
		<-done
		_ = pipe.Close()
	}
}

// copyBuffered reads past the deadline, until the pipe is empty.
func copyBuffered(pipe *os.File, w io.Writer, buffer []byte) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		for copied := 0; copied < largestPipe; {
			n, _ := syscall.Read(int(fd), buffer)
			if n <= 0 {
				return
			}
			_, _ = w.Write(buffer[:n])
			copied += n
		}
	})
}
