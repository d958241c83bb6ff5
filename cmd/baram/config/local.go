package config

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The files of the data folder through which the CLI finds the server beside it.
const (
	localTokenFile   = "local_token"
	localAddressFile = "local_address"
)

// LocalToken returns the CLI's credential, which the first call generates. It stays the same over restarts, so that a
// command that is waiting can carry on.
func (c *Server) LocalToken() (string, error) {
	return keep(filepath.Join(c.DataDir, localTokenFile), rand.Text())
}

// LeaveAddress tells the CLI where the server listens. The file stays when the server stops: a command that is meant
// for this server must then fail, not go to another that its user has logged in to.
func (c *Server) LeaveAddress(address string) error {
	return os.WriteFile(filepath.Join(c.DataDir, localAddressFile), []byte(address+"\n"), 0o600)
}

// FindLocal returns what a server has left in a data folder, or two empty strings if none has.
func FindLocal(dataDir string) (address, token string, err error) {
	read := func(name string) (string, error) {
		data, err := os.ReadFile(filepath.Join(dataDir, name))
		return strings.TrimSpace(string(data)), err
	}
	address, err = read(localAddressFile)
	if err == nil {
		token, err = read(localTokenFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return address, token, err
}
