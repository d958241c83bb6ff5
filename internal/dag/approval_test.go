package dag_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
)

func TestApprovalsThatCannotBeAnsweredAsMeant(t *testing.T) {
	needed := json.RawMessage(`{"ticket": {"type": "string"}}`)
	for _, c := range []struct {
		approval        dag.Approval
		argument, cause string
	}{
		{dag.Approval{Options: []string{}}, "options", "is empty"},
		{dag.Approval{Options: []string{"a", "a"}}, "options", "twice"},
		{dag.Approval{Multiple: true}, "multiple", "both approve and reject"},
		{dag.Approval{Defaults: []string{"approve"}}, "defaults", "not among the options"},
		{dag.Approval{Options: []string{"a", "b"}, Defaults: []string{"a", "b"}}, "defaults", "set multiple"},
		{dag.Approval{ParamsSchema: json.RawMessage(`{"n": {"type": "whole"}}`)}, "params_schema", "not valid"},
		{dag.Approval{ParamsSchema: needed, Params: json.RawMessage(`{"ticket": 1}`)}, "params_schema", "breaks its schema"},
		{dag.Approval{ParamsSchema: needed, Defaults: []string{dag.Approve}}, "params_schema", "has no default"},
	} {
		argument, err := c.approval.Check()
		if err == nil || argument != c.argument || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %s: %v, want %s: %s", argument, err, c.argument, c.cause)
		}
	}
	if _, err := (dag.Approval{ParamsSchema: needed, Defaults: []string{dag.Reject}}).Check(); err != nil {
		t.Errorf("a rejection needs no values, but: %v", err)
	}
}
