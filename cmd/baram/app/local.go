package app

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/baram-dev/baram/cmd/baram/config"
)

// leaveAddress tells the CLI beside the server where it is. It comes last, so that a second start in the same folder,
// which is refused, leaves the first one's address alone.
func (a *App) leaveAddress(context.Context) error {
	if a.cfg.TLSCert != "" { // The certificate is for the public name.
		return a.cfg.LeaveAddress(a.URL)
	}
	bound := *a.listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	return a.cfg.LeaveAddress("http://" + bound.String())
}

// Scratch runs a server in a temporary folder for as long as use takes, and starts no run that use does not ask for.
// Its only settings are those given, as BARAM_* variables: the user's own could name a real database. With a trial,
// which may be nil, it runs no task but that one.
func Scratch(ctx context.Context, settings []string, log io.Writer, trial *Trial, use func(address, token string) error) (err error) {
	folder, err := os.MkdirTemp("", "baram-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	shareEnvironments(folder)
	cfg := config.NewServer()
	if err := cfg.Load(append(settings,
		"BARAM_CONFIG="+os.DevNull, "BARAM_DATA_DIR="+folder, "BARAM_LISTEN=127.0.0.1:0", "BARAM_LOG_LEVEL=error",
		"BARAM_USE_JOB_SCHEDULE=false", "BARAM_ADMIN_PASSWORD="+rand.Text(),
	)); err != nil {
		return err
	}
	a, err := open(ctx, cfg, Build{}, cfg.Logger(log), trial)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	address, token, err := config.FindLocal(folder)
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	var used error
	err = a.Run(serving, serving, func() { // The same context twice: tasks that are left get no grace.
		used = use(address, token)
		stop()
	})
	return errors.Join(used, err)
}

// shareEnvironments keeps Python's packages in the user's cache. Without one they are merely installed again.
func shareEnvironments(dataDir string) {
	if cache, err := os.UserCacheDir(); err == nil {
		if shared := filepath.Join(cache, "baram", "python"); os.MkdirAll(shared, 0o700) == nil {
			_ = os.Symlink(shared, filepath.Join(dataDir, "python"))
		}
	}
}
