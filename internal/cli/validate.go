package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/internal/bundle"
	"github.com/baram-dev/baram/internal/dag"
)

func validateCommand() *cobra.Command {
	cmd := command("validate PATH...", "Check files, folders or archives as a push would, with no server", func(c *call) error {
		s, err := readSources(c.args)
		if err != nil {
			return err
		}
		result, err := bundle.Compiler{}.CompileUpload(c.ctx, s.files)
		if err != nil {
			return err
		}
		if problems, ok := errors.AsType[dag.Problems](result.Err()); ok {
			s.tell(c, "error", problems)
			return fmt.Errorf("the files have %s", count(len(problems), "problem"))
		}
		s.tell(c, "warning", result.Warnings)
		rows := make([]map[string]any, len(result.DAGs))
		for i, found := range result.DAGs {
			rows[i] = map[string]any{"dag_id": found.ID, "file": s.places[found.File], "tasks": len(found.Tasks)}
		}
		return c.show(rows, "dag_id file tasks")
	})
	return addOutputFlag(cmd)
}
