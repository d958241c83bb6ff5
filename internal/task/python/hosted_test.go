//go:build airflow3 || providers

package python_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// messages prints the types of message that the installed task SDK can send to its supervisor.
const messages = `
from airflow.sdk.execution_time.comms import ToSupervisor
from pydantic import TypeAdapter
print("\nmessages:", *TypeAdapter(ToSupervisor).json_schema()["discriminator"]["mapping"], "\n")`

// walkSchema fails on a message of an interpreter's SDK that is neither answered nor refused by name.
func walkSchema(t *testing.T, python string) {
	command := exec.Command(python, "-c", messages)
	command.Env = append(command.Environ(), "AIRFLOW_HOME="+t.TempDir())
	output, err := command.Output()
	_, list, _ := strings.Cut(string(output), "\nmessages:")
	if err != nil || !strings.Contains(list, "SucceedTask") {
		t.Fatalf("%v: %s", err, output)
	}
	handlers := (&tasksdk.Try{Session: &tasksdk.Session{}}).Handlers()
	for _, kind := range strings.Fields(list) {
		if handlers[kind] == nil && kind != tasksdk.ResendLog {
			t.Errorf("nothing answers or refuses the message %s", kind)
		}
	}
}
