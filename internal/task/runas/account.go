// Package runas runs a launch under another account of the machine, for run_as_user. As in Airflow, the whole launch moves
// there: `baram run-as` starts as that account, and fetches the files, builds the Python environment and runs the operator
// in folders of its own. It reaches the runner that started it only through its standard input and output, so the account
// needs no access to the data folder and is given no token.
package runas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"syscall"

	"github.com/baram-dev/baram/internal/task/airflowconf"
)

// Account is a user of this machine.
type Account struct {
	Name, Home string
	UID, GID   int
	Groups     []int
}

// Choose returns the account that a task must run as, given its run_as_user, or nil if that is this process's own.
func Choose(ctx context.Context, runAsUser string) (*Account, error) {
	name, setting := runAsUser, "run_as_user"
	if name == "" {
		var err error
		setting = "Airflow's [core] default_impersonation"
		name, err = airflowconf.Get("core", "default_impersonation")
		if err != nil || name == "" {
			return nil, err
		}
	}
	account, err := lookUp(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("%s is %q, and %w", setting, name, err)
	}
	if account.UID == os.Geteuid() {
		return nil, nil
	}
	return account, nil
}

func lookUp(ctx context.Context, name string) (*Account, error) {
	found, err := user.Lookup(name)
	if err != nil {
		found, err = lookUpInDirectory(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	groups, err := exec.CommandContext(ctx, "id", "-G", "--", found.Username).Output()
	if err != nil {
		return nil, fmt.Errorf("its groups cannot be listed: %w", err)
	}
	var ids []int
	for _, text := range append([]string{found.Uid, found.Gid}, strings.Fields(string(groups))...) {
		id, err := strconv.Atoi(text)
		if err != nil {
			return nil, fmt.Errorf("its ids cannot be read: %w", err)
		}
		ids = append(ids, id)
	}
	return &Account{Name: found.Username, Home: found.HomeDir, UID: ids[0], GID: ids[1], Groups: ids[2:]}, nil
}

// lookUpInDirectory finds the accounts of LDAP and the like. Without cgo, Go itself reads only /etc/passwd.
func lookUpInDirectory(ctx context.Context, name string) (*user.User, error) {
	entry, _ := exec.CommandContext(ctx, "getent", "passwd", "--", name).Output()
	fields := strings.Split(string(entry), ":")
	if len(fields) < 7 {
		hostname, _ := os.Hostname()
		return nil, fmt.Errorf("%s has no such user: create the account wherever the task can run", cmp.Or(hostname, "this machine"))
	}
	return &user.User{Username: fields[0], Uid: fields[2], Gid: fields[3], HomeDir: fields[5]}, nil
}

// become makes this process the account's for good. Under sudo it already is.
func (a Account) become() error {
	if os.Geteuid() == 0 && a.UID != 0 {
		// The groups come first, since only root may set them.
		if err := errors.Join(syscall.Setgroups(a.Groups), syscall.Setgid(a.GID), syscall.Setuid(a.UID)); err != nil {
			return fmt.Errorf("this process may not change its user, as in a container without SETUID and SETGID: %w", err)
		}
	}
	if os.Getuid() != a.UID || os.Geteuid() != a.UID {
		return fmt.Errorf("the process has the user id %d, and not %d", os.Geteuid(), a.UID)
	}
	return nil
}

// ownName is this process's user, as sudoers names it.
func ownName() string {
	own, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		return "#" + strconv.Itoa(os.Geteuid())
	}
	return own.Username
}
