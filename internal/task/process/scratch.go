package process

import "os"

// spareFolders is how many scratch folders are kept ready.
const spareFolders = 64

// Scratch returns an empty folder that no process has used.
func (s *Supervisor) Scratch() (string, error) {
	select {
	case dir := <-s.spares:
		if _, err := os.Stat(dir); err == nil { // What cleans temporary folders may have taken it.
			return dir, nil
		}
	default:
	}
	return os.MkdirTemp(s.home, "scratch-")
}

// Discard removes a scratch folder, and makes a later task's now, while none waits for it. The folder itself is not used
// again, since a daemon may still be working in it.
func (s *Supervisor) Discard(dir string) error {
	err := RemoveAll(dir)
	if spare, err := os.MkdirTemp(s.home, "scratch-"); err == nil {
		select {
		case s.spares <- spare:
		default:
			_ = os.Remove(spare)
		}
	}
	return err
}
