package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/baram-dev/baram/models/record"
)

// claimNode returns a name that is the same for each start of this server, and that no other running server has. It
// comes from a file that stays locked, so holding the name proves that its last holder is dead. Replicas that share a data
// folder each get a file of their own, and the host's name sets apart copies of a folder.
func claimNode(dataDir string) (node string, release func() error, err error) {
	for n := 0; ; n++ {
		file, err := os.OpenFile(filepath.Join(dataDir, fmt.Sprintf("node-%d", n)), os.O_CREATE|os.O_RDWR, 0o600)
		if err != nil {
			return "", nil, err
		}
		node, err = nodeIn(file)
		if err == nil {
			return node, file.Close, nil
		}
		_ = file.Close()
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return "", nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
}

func nodeIn(file *os.File) (string, error) {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return "", err
	}
	content, err := io.ReadAll(file)
	if err == nil && len(content) == 0 {
		content = []byte(rand.Text())
		_, err = file.Write(content)
	}
	hostname, _ := os.Hostname()
	return record.Hash(fmt.Append(content, hostname, file.Name()))[:16], err
}
