package process

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	homePattern = "tasks-*"
	ledgerName  = "groups"
)

// Supervisor starts processes and keeps a record of them that outlives a crash.
type Supervisor struct {
	home   string
	grace  time.Duration
	null   *os.File
	ledger ledger
	spares chan string // empty folders
}

// Open kills the processes, and removes the folders, that dead supervisors left in dir. Live ones, such as other workers
// on this machine, may share it. grace is the time between TERM and KILL.
func Open(dir string, grace time.Duration) (*Supervisor, error) {
	s := &Supervisor{grace: grace, spares: make(chan string, spareFolders)}
	if err := s.open(dir); err != nil {
		return nil, fmt.Errorf("prepare the folder for tasks: %w", err)
	}
	return s, nil
}

func (s *Supervisor) open(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The folder's lock keeps a neighbour from taking our home for a dead one before our ledger is locked.
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	homes, err := fs.Glob(os.DirFS(dir), homePattern)
	if err != nil {
		return err
	}
	for _, home := range homes {
		sweep(filepath.Join(dir, home))
	}

	s.home, err = os.MkdirTemp(dir, homePattern)
	if err != nil {
		return err
	}
	s.ledger.file, err = os.Create(filepath.Join(s.home, ledgerName))
	if err != nil {
		return err
	}
	if err := syscall.Flock(int(s.ledger.file.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	if _, err := s.ledger.file.Write(header()); err != nil {
		return err
	}
	s.null, err = os.Open(os.DevNull)
	return err
}

// sweep clears up after a supervisor, unless it is alive and so still holds the lock on its ledger.
func sweep(home string) {
	file, err := os.Open(filepath.Join(home, ledgerName))
	if err != nil {
		return
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return
	}
	if content, err := io.ReadAll(file); err == nil {
		killRecorded(content)
	}
	_ = RemoveAll(home)
}

// Home is a private folder that is removed by Close, or after a crash by the next Open.
func (s *Supervisor) Home() string { return s.home }

// Grace is the time between TERM and KILL.
func (s *Supervisor) Grace() time.Duration { return s.grace }

// KillAll kills every running group at once, as the next Open would after a crash.
func (s *Supervisor) KillAll() {
	content, _ := os.ReadFile(s.ledger.file.Name())
	killRecorded(content)
}

// Close removes Home. Every process must have been waited for.
func (s *Supervisor) Close() error {
	return errors.Join(RemoveAll(s.home), s.ledger.file.Close(), s.null.Close())
}

// RemoveAll removes a folder even if it holds read-only ones.
func RemoveAll(dir string) error {
	if syscall.Rmdir(dir) == nil || os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
