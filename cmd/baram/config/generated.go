package config

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const rootKeyBytes = 32

// The files of the data folder that keep generated secrets, each as one line.
const (
	secretKeyFile     = "secret_key"
	AdminPasswordFile = "admin_password"
)

// RootKey returns secret_key or, if that is unset, the key in the data folder, which the first call generates.
func (c *Server) RootKey() ([]byte, error) {
	if c.secretKey != nil {
		return c.secretKey, nil
	}
	fresh := make([]byte, rootKeyBytes)
	rand.Read(fresh)
	file := filepath.Join(c.DataDir, secretKeyFile)
	kept, err := keep(file, hex.EncodeToString(fresh))
	if err != nil {
		return nil, err
	}
	key, err := rootKey.parse(kept)
	if err != nil {
		return nil, fmt.Errorf("%s does not hold 64 hex digits; restore it from a backup, or set secret_key", file)
	}
	return key, nil
}

// FirstAdminPassword returns admin_password or, if that is unset, the generated one in the data folder. Call it only
// for a database with no user, so that no file claims a password that nobody has.
func (c *Server) FirstAdminPassword() (password string, generated bool, err error) {
	if c.adminPassword != "" {
		return c.adminPassword, false, nil
	}
	password, err = keep(filepath.Join(c.DataDir, AdminPasswordFile), rand.Text())
	return password, true, err
}

// keep returns the line in file, after putting fresh there if the file does not exist.
func keep(file, fresh string) (string, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		err = publish(file, fresh+"\n")
		if err == nil {
			data, err = os.ReadFile(file)
		}
	}
	if err != nil {
		return "", fmt.Errorf("keep a generated secret in the data folder: %w", err)
	}
	line := strings.TrimSpace(string(data))
	if line == "" {
		return "", fmt.Errorf("%s is empty; restore it from a backup, or delete it to have a new one made", file)
	}
	return line, nil
}

// publish makes file, readable by its owner alone. It links a finished copy into place, so that a crash leaves no half
// of it, and of two servers that start together one wins.
func publish(file, content string) error {
	dir := filepath.Dir(file)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, ".secret-*")
	if err != nil {
		return err
	}
	_, err = draft.WriteString(content)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil {
		err = os.Link(draft.Name(), file)
		if errors.Is(err, fs.ErrExist) {
			err = nil
		} else if err != nil { // Some mounted volumes have no hard links.
			err = os.Rename(draft.Name(), file)
		}
	}
	err = errors.Join(err, os.RemoveAll(draft.Name()))
	if err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
