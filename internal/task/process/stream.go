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

// Stream copies the reading end of an os.Pipe to a writer, whose errors it ignores.
type Stream struct {
	pipe *os.File
	// ended is closed when nothing more will be copied. isFinished then tells whether that is because every writer has gone.
	ended      chan struct{}
	isFinished bool
}

// NewStream starts to copy. Drain must be called, once.
func NewStream(pipe *os.File, w io.Writer) *Stream {
	s := &Stream{pipe: pipe, ended: make(chan struct{})}
	go func() {
		defer close(s.ended)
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
				s.isFinished = !errors.Is(err, os.ErrDeadlineExceeded)
				return
			}
		}
	}()
	return s
}

// Drain copies what the pipe still holds, without waiting for a background job that has kept the other end. What such a
// job writes later is dropped, since closing the pipe would kill it with SIGPIPE.
func (s *Stream) Drain() {
	_ = s.pipe.SetReadDeadline(time.Unix(1, 0))
	<-s.ended
	if s.isFinished {
		_ = s.pipe.Close()
		return
	}
	go func() {
		_ = s.pipe.SetReadDeadline(time.Time{})
		_, _ = io.Copy(io.Discard, s.pipe)
		_ = s.pipe.Close()
	}()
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
