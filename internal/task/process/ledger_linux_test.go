package process

import (
	"encoding/binary"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestAGroupThatStartedJustBeforeACrashIsFoundByItsMark(t *testing.T) {
	start := func(r record) int {
		cmd := exec.Command("sleep", "600")
		cmd.Env, cmd.SysProcAttr = []string{r.mark()}, &syscall.SysProcAttr{Setsid: true}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
		// Start returns during the exec, before the kernel shows the new environment.
		for len(sessionsWith(r.mark())) == 0 {
			time.Sleep(time.Millisecond)
		}
		return cmd.Process.Pid
	}
	intent := record{ID: starting, Started: now()}
	ours, other := start(intent), start(record{Started: now()})
	content, _ := binary.Append(header(), binary.LittleEndian, intent)
	killRecorded(content)
	if len(members(ours)) != 0 || len(members(other)) != 1 {
		t.Errorf("left are %v of the marked group, and %v of the other", members(ours), members(other))
	}
}
