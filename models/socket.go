package models

import (
	"net"
	"slices"
	"sync"
	"syscall"
	"time"
)

// socket is a connection to the database that keeps the times by which the watchdog judges it.
type socket struct {
	net.Conn
	watchdog *watchdog
	// session is the database's name for the other end. It is set before the watchdog is given the socket.
	session string

	mutex sync.Mutex
	socketState
}

type socketState struct {
	// blocked counts the reads and writes that are under way.
	blocked int
	// unanswered is true from a write until the next byte is read.
	unanswered bool
	// activeAt is when a read or write last began or ended, and heardAt when a byte was last read.
	activeAt, heardAt time.Time
	// confirmedAt is when the database last said that it was working for this socket.
	confirmedAt time.Time
	// cutFor is why the watchdog has closed the socket.
	cutFor error
}

// inDoubtFor is how long a call has waited with no sign of life.
func (s socketState) inDoubtFor() time.Duration {
	if s.blocked == 0 || s.cutFor != nil {
		return 0
	}
	return min(time.Since(s.activeAt), time.Since(s.confirmedAt))
}

// isConfirmed reports whether the database has said that it is working on the call that is under way.
func (s socketState) isConfirmed() bool { return s.confirmedAt.After(s.activeAt) }

func (s *socket) state() socketState {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.socketState
}

func (s *socket) Read(buffer []byte) (int, error) {
	s.begin(false)
	n, err := s.Conn.Read(buffer)
	return n, s.end(n > 0, err)
}

// Write sends a large value in pieces, so that a slow network shows progress.
func (s *socket) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, 256<<10) {
		s.begin(true)
		n, err := s.Conn.Write(piece)
		written += n
		err = s.end(false, err)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (s *socket) begin(writing bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.blocked++
	s.activeAt = time.Now()
	s.unanswered = s.unanswered || writing
}

// end returns the error that the caller is to see.
func (s *socket) end(heard bool, err error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.blocked--
	s.activeAt = time.Now()
	if heard {
		s.heardAt = s.activeAt
		s.unanswered = false
	}
	if err != nil && s.cutFor != nil {
		return &net.OpError{Op: "wait", Net: s.RemoteAddr().Network(), Addr: s.RemoteAddr(), Err: s.cutFor}
	}
	return err
}

func (s *socket) confirm() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.confirmedAt = time.Now()
}

// cut fails the call that is under way. If there is none, the pool finds the socket closed and takes another.
func (s *socket) cut(reason error) {
	s.mutex.Lock()
	s.cutFor = reason
	s.mutex.Unlock()
	_ = s.Close() // It fails only if the driver has closed it already.
}

func (s *socket) Close() error {
	s.watchdog.remove(s)
	return s.Conn.Close()
}

// SyscallConn lets MySQL's driver see whether the other end has hung up, before it uses an idle connection.
func (s *socket) SyscallConn() (syscall.RawConn, error) { return s.Conn.(syscall.Conn).SyscallConn() }
