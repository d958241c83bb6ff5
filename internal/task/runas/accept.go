package runas

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Accept reads an order, and gives this process the order's account and environment.
func Accept(in *bufio.Reader) (order Order, err error) {
	line, err := in.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &order)
	}
	if err != nil {
		return order, fmt.Errorf("only a server or a worker can start this command: %w", err)
	}
	if err := order.Account.become(); err != nil {
		return order, err
	}
	os.Clearenv()
	for _, entry := range order.Env {
		name, value, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, "XDG_") { // Those name the folders of the account that started us.
			_ = os.Setenv(name, value)
		}
	}
	account := order.Account
	return order, errors.Join(os.Setenv("HOME", account.Home), os.Setenv("USER", account.Name), os.Setenv("LOGNAME", account.Name))
}

// Folders returns where the account keeps its tasks' files, and where its Python environments. Those last longer in its home,
// if it can write there.
func (a Account) Folders() (tasks, python string, err error) {
	private := filepath.Join(os.TempDir(), "baram-"+strconv.Itoa(a.UID))
	if err := a.claim(private); err != nil {
		return "", "", err
	}
	tasks, python = filepath.Join(private, "tasks"), filepath.Join(a.Home, ".cache", "baram", "python")
	if a.owns(a.Home) && os.MkdirAll(python, 0o700) == nil {
		return tasks, python, nil
	}
	if os.Getenv("UV_CACHE_DIR") == "" { // Unlike pip, uv does not work without a cache.
		err = os.Setenv("UV_CACHE_DIR", filepath.Join(private, "uv"))
	}
	return tasks, filepath.Join(private, "python"), err
}

// claim makes a private folder. Anyone can guess its name, so one that is there already must be the account's alone.
func (a Account) claim(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("set TMPDIR to a folder that the user can write to: %w", err)
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || !a.owns(dir) || info.Mode().Perm() != 0o700 {
		return fmt.Errorf("%s is not a folder that only this user can open: remove it", dir)
	}
	return nil
}

func (a Account) owns(path string) bool {
	var status syscall.Stat_t
	return syscall.Stat(path, &status) == nil && int(status.Uid) == a.UID
}
