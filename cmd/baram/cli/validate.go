package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func validateCommand() *cobra.Command {
	var options offline
	cmd := command("validate PATH...", "Check files, folders or archives as a push would, with no server", func(c *call) error {
		s, report, err := options.load(c)
		if err != nil {
			return err
		}
		var rows []map[string]any
		for _, file := range report.Files {
			s.tell(c, "error", file.Errors)
			s.tell(c, "warning", file.Warnings)
			for _, found := range file.DAGs {
				rows = append(rows, map[string]any{
					"dag_id": found.ID, "file": s.places[file.File], "tasks": found.Tasks, "airflow": unlessZero(found.Airflow),
				})
			}
		}
		s.tell(c, "warning", report.Warnings)
		if report.Summary.Fails > 0 {
			return fmt.Errorf("%s would be refused", count(report.Summary.Fails, "file"))
		}
		c.sayAirflow(report.Airflow)
		return c.show(rows, "dag_id file tasks")
	})
	cmd.Long = "Python files are imported, and so run."
	return options.addFlags(cmd)
}
