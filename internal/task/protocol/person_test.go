package protocol_test

import (
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestAnAssigneeStandsForOneUser(t *testing.T) {
	for person, want := range map[protocol.Person]string{
		{ID: "ana", Name: "Ana Lima"}:                             "ana",
		{ID: "ana", Name: "admin"}:                                "ana",
		{ID: "7", Name: "ana"}:                                    "ana",
		{ID: "1042", Name: "1042"}:                                "1042",
		{ID: "0b9e3c52-6f0d-4c57-9a53-0f2f6d1f8a11", Name: "ana"}: "ana",
	} {
		if got := person.Username(); got != want {
			t.Errorf("%+v stands for %q, want %q", person, got, want)
		}
	}
}
