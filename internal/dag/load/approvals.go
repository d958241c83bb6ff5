package load

import (
	"cmp"
	"encoding/json"

	"github.com/baram-dev/baram/internal/dag"
)

// checkApproval refuses a question that could not be answered as it is meant. That of a mapped task is checked when it is asked,
// since the mapping may give any of its parts.
func (l *loader) checkApproval(task *taskEntry) {
	isMapped := field(task.node, "expand") != nil || field(task.node, "expand_kwargs") != nil
	if task.Operator != dag.ApprovalOperator || isMapped {
		return
	}
	approval := dag.Approval{
		Options: textsOf(task.Args["options"]), Defaults: textsOf(task.Args["defaults"]),
		Multiple: isTrue(field(task.node, "multiple")), ParamsSchema: task.Args["params_schema"], Params: task.Params,
	}
	argument, err := approval.Check()
	if err != nil {
		l.fail(cmp.Or(field(task.node, argument), task.node), "%v", err)
	}
}

// textsOf reads an argument that is one text or a list of them. It is nil for anything else, which has been reported already.
func textsOf(value json.RawMessage) []string {
	var one string
	if json.Unmarshal(value, &one) == nil && one != "" {
		return []string{one}
	}
	var list []string
	if json.Unmarshal(value, &list) != nil {
		return nil
	}
	return list
}
