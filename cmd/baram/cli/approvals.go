package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
)

func awaitingCommand() *cobra.Command {
	var everyones bool
	const columns = "dag_id task_id run_id=dag_run_id map_index subject options assigned_users due_at"
	cmd := listing("awaiting [DAG_ID]", "List the questions that await your answer", columns, func(c *call) ([]api.Approval, error) {
		filter := api.GetApprovalsParams{}
		if dagID := c.arg(0); dagID != "" {
			filter.DagID = &[]string{dagID}
		}
		if everyones {
			filter.Scope = new(api.ApprovalScopeOpen)
		}
		return collect(func(limit, offset *int) (*api.ApprovalCollection, error) {
			filter.Limit, filter.Offset = limit, offset
			return c.api.GetApprovals(c.ctx, &filter)
		}, func(body *api.ApprovalCollection) ([]api.Approval, int) { return body.Approvals, body.TotalEntries })
	})
	cmd.Flags().BoolVarP(&everyones, "all", "a", false, "also those that await someone else")
	return cmd
}

func approveCommand() *cobra.Command {
	var chosen []string
	cmd := answerCommand("approve DAG_ID TASK_ID RUN", "Approve a task, or choose among its options", func(offered []string) []string {
		switch {
		case len(chosen) > 0:
			return chosen
		case len(offered) == 1 && offered[0] != "Reject": // A form that only asks for values has one option, such as OK.
			return offered
		}
		return []string{"Approve"}
	})
	cmd.Flags().StringArrayVar(&chosen, "option", nil, "an option to choose in place of Approve; repeat it if the task takes several")
	cmd.Example = "  baram tasks approve release sign_off manual__2026-01-05 --param ticket=OPS-7\n" +
		"  baram tasks approve rollout regions manual__2026-01-05 --option eu --option us"
	return cmd
}

func rejectCommand() *cobra.Command {
	return answerCommand("reject DAG_ID TASK_ID RUN", "Reject a task", func([]string) []string { return []string{"Reject"} })
}

// approveLine is the command that approves a question.
func approveLine(question *api.Approval) string {
	runID := strings.ReplaceAll(printable(question.DagRunID), "'", `'\''`)
	line := fmt.Sprintf("baram tasks approve %s %s '%s'", question.DagID, question.TaskID, runID)
	if question.MapIndex >= 0 {
		line += fmt.Sprint(" --map-index ", question.MapIndex)
	}
	return line
}

// answerCommand makes a command that answers a task's question with what choose picks among its options.
func answerCommand(use, short string, choose func(offered []string) []string) *cobra.Command {
	var params []string
	cmd := instanceCommand(use, short, func(c *call, ti *api.TaskInstance) error {
		question, err := c.api.GetApproval(c.ctx, ti.DagID, ti.DagRunID, ti.TaskID, &api.GetApprovalParams{MapIndex: &ti.MapIndex})
		if err != nil {
			return err
		}
		values, err := formValues(params, question.Params)
		if err != nil {
			return err
		}
		asked := &api.AnswerApprovalParams{MapIndex: &ti.MapIndex, TryNumber: &question.TryNumber}
		answer := api.ApprovalAnswer{ChosenOptions: choose(question.Options), ParamsInput: values}
		_, err = c.api.AnswerApproval(c.ctx, ti.DagID, ti.DagRunID, ti.TaskID, asked, answer)
		chosen := strings.Join(answer.ChosenOptions, ", ")
		return c.report(err, "Answered %q with %s", question.Subject, printable(chosen))
	})
	cmd.Flags().StringArrayVar(&params, "param", nil, "NAME=VALUE for a field of the task's form; repeatable")
	return cmd
}

// formValues turns the flags into a JSON object. A value is text if its field has the type string, and otherwise JSON if it can be.
func formValues(pairs []string, form json.RawMessage) (json.RawMessage, error) {
	var fields map[string]struct{ Schema json.RawMessage }
	if err := json.Unmarshal(form, &fields); err != nil {
		return nil, fmt.Errorf("read the task's form: %w", err)
	}
	values := map[string]any{}
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--param %q has no value; write NAME=VALUE", pair)
		}
		values[name] = text
		if json.Valid([]byte(text)) && !takesText(fields[name].Schema) {
			values[name] = json.RawMessage(text)
		}
	}
	return json.Marshal(values)
}

// takesText reports whether a JSON Schema has string as its type, or among its types.
func takesText(schema json.RawMessage) bool {
	var parts struct{ Type json.RawMessage }
	err := json.Unmarshal(schema, &parts)
	return err == nil && strings.Contains(string(parts.Type), `"string"`)
}
