package cli

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/dag/timetable"
)

func dagsCommand() *cobra.Command {
	return group(
		"dags",
		"Upload, trigger and manage DAGs",
		listDAGsCommand(),
		pauseCommand("pause", true),
		pauseCommand("unpause", false),
		nextExecutionCommand(),
		pushCommand(),
		validateCommand(),
		testCommand(),
		checkCommand(),
		triggerCommand(),
		waitCommand(),
		listRunsCommand(),
		listLateCommand(),
		backfillCommand(),
		listing("details DAG_ID", "Show a DAG; -o yaml has all its settings",
			"dag_id version bundle schedule=timetable_description timezone catchup is_paused next_dagrun",
			func(c *call) ([]api.DAGDetail, error) { return one(c.api.GetDagDetails(c.ctx, c.args[0], nil)) }),
		listing(
			"list-import-errors",
			"List the files of the synced folder that fail to load",
			"filepath=filename error=stack_trace",
			importErrors,
		),
		listing("versions DAG_ID", "List the versions of a DAG", "version uploaded_at uploaded_by bundle fileloc", versions),
		downloadCommand(),
		remote("rollback DAG_ID VERSION", "Make an earlier version of a DAG current", rollback),
		addYesFlag(remote("delete DAG_ID", "Delete a DAG and all its history", deleteDAG)),
		remote("state DAG_ID RUN", "Print the state of a run", printRunState),
		listing("cancel DAG_ID RUN", "Stop the tasks of a run and fail it", runColumns, cancelRun),
		command("schema", "Print the JSON Schema of a DAG document, for editors", func(c *call) error {
			_, err := c.cmd.OutOrStdout().Write(spec.JSONSchema())
			return err
		}),
	)
}

func listDAGsCommand() *cobra.Command {
	var columns, tags []string
	var bundle string
	cmd := remote("list", "List the DAGs", func(c *call) error {
		known := propertiesOf(api.DAG{})
		for _, column := range columns {
			if !slices.Contains(known, column) {
				return misuse("a DAG has no column %q; choose from %s", column, strings.Join(known, ", "))
			}
		}
		dags, err := c.dags(api.GetDagsParams{Bundle: unlessZero(bundle), Tags: &tags})
		if err != nil {
			return err
		}
		return c.show(dags, strings.Join(columns, " "))
	})
	cmd.Flags().StringSliceVar(&columns, "columns", []string{"dag_id", "fileloc", "owners", "is_paused"}, "the table's columns")
	cmd.Flags().StringSliceVar(&tags, "tags", nil, "only DAGs with any of these tags")
	cmd.Flags().StringVar(&bundle, "bundle", "", "only the DAGs of this bundle")
	return addOutputFlag(cmd)
}

// propertiesOf returns the names that the fields of an API type have in JSON.
func propertiesOf(model any) (names []string) {
	for field := range reflect.TypeOf(model).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

func importErrors(c *call) ([]api.ImportError, error) {
	return collect(func(limit, offset *int) (*api.ImportErrorCollection, error) {
		return c.api.GetImportErrors(c.ctx, &api.GetImportErrorsParams{Limit: limit, Offset: offset})
	}, func(body *api.ImportErrorCollection) ([]api.ImportError, int) {
		return body.ImportErrors, body.TotalEntries
	})
}

func versions(c *call) ([]api.DAGVersion, error) {
	return collect(func(limit, offset *int) (*api.DAGVersionCollection, error) {
		return c.api.GetDagVersions(c.ctx, c.args[0], &api.GetDagVersionsParams{Limit: limit, Offset: offset})
	}, func(body *api.DAGVersionCollection) ([]api.DAGVersion, int) { return body.Versions, body.TotalEntries })
}

func downloadCommand() *cobra.Command {
	var version int
	cmd := remote("download DAG_ID FILE", "Save the files of a version, with its locked packages, as a tar.gz", func(c *call) error {
		dagID := c.args[0]
		if !c.cmd.Flags().Changed("version") {
			current, err := c.api.GetDag(c.ctx, dagID, nil)
			if err != nil {
				return err
			}
			version = current.Version
		}
		archive, err := c.api.Download(c.ctx, dagID, version)
		if err != nil {
			return err
		}
		return c.export(c.args[1], archive, fmt.Sprintf("version %d of %s", version, dagID))
	})
	cmd.Long = "Pushing the archive makes the same version on another server. Nothing in it is masked. A FILE of - is standard output."
	cmd.Example = "  baram dags download etl etl.tar.gz --server $STAGING\n  baram dags push etl.tar.gz --server $PRODUCTION"
	cmd.Flags().IntVar(&version, "version", 0, "the `number` that baram dags versions lists (default the latest)")
	return cmd
}

func rollback(c *call) error {
	version, err := strconv.Atoi(c.args[1])
	if err != nil {
		return misuse("VERSION is a number, as baram dags versions lists them")
	}
	now, err := c.api.RollbackDag(c.ctx, c.args[0], version)
	return c.report(err, "%s is at version %d, which has the source of version %d", c.args[0], val(now).Version, version)
}

func deleteDAG(c *call) error {
	if err := c.confirm("Delete %s with all its runs and logs?", c.args[0]); err != nil {
		return err
	}
	return c.report(c.api.DeleteDag(c.ctx, c.args[0]), "Deleted the DAG %s", c.args[0])
}

// matching returns the names in which a regular expression finds something. It is an error if there are none.
func matching(pattern, noun string, names []string) ([]string, error) {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil, usageError{err}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !expression.MatchString(name) })
	if len(names) == 0 {
		return nil, fmt.Errorf("no %s matches the regular expression %s", noun, pattern)
	}
	return names, nil
}

// chosenDAGs returns the first argument, or the DAGs that it matches.
func (c *call) chosenDAGs(asRegex bool) ([]string, error) {
	if !asRegex {
		return c.args[:1], nil
	}
	ids, err := completers["DAG_ID"](c)
	if err != nil {
		return nil, err
	}
	return matching(c.args[0], "DAG", ids)
}

func pauseCommand(verb string, paused bool) *cobra.Command {
	var asRegex bool
	short := map[bool]string{true: "Pause a DAG", false: "Unpause a DAG"}[paused]
	cmd := listing(verb+" DAG_ID", short, "dag_id is_paused", func(c *call) (changed []api.DAG, _ error) {
		ids, err := c.chosenDAGs(asRegex)
		if err == nil && asRegex {
			err = c.confirm("This will %s %s. Go on?", verb, strings.Join(ids, ", "))
		}
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			dag, err := c.api.PatchDag(c.ctx, id, nil, api.DAGPatch{IsPaused: paused})
			if err != nil {
				return nil, err
			}
			changed = append(changed, *dag)
		}
		return changed, nil
	})
	cmd.Flags().BoolVar(&asRegex, "treat-dag-id-as-regex", false, "take every DAG whose id matches DAG_ID")
	return addYesFlag(cmd)
}

func nextExecutionCommand() *cobra.Command {
	var wanted uint
	cmd := remote("next-execution DAG_ID", "Print the logical dates of the next scheduled runs", func(c *call) error {
		current, err := c.api.GetDag(c.ctx, c.args[0], nil)
		if err != nil {
			return err
		}
		if current.IsPaused {
			c.say("The DAG is paused.")
		}
		if current.NextDagrunDataIntervalStart == nil || current.NextDagrunDataIntervalEnd == nil {
			c.say("No run is scheduled.")
			c.print("None") // As Airflow prints it.
			return nil
		}
		table, err := c.timetableOf(current)
		if err != nil {
			return err
		}
		if wanted > 1 && table.IsClass() {
			c.say("Only the first is known, since a timetable class gives them. `baram dags push --dry-run` shows five.")
		}
		next := timetable.Interval{Start: current.NextDagrunDataIntervalStart.Time, End: current.NextDagrunDataIntervalEnd.Time}
		for more := true; more && wanted > 0; wanted-- {
			c.print("%s", api.At(next.Start))
			next, more = table.Next(&next, time.Now())
		}
		return nil
	})
	cmd.Flags().UintVarP(&wanted, "num-executions", "n", 1, "how many to print")
	return cmd
}

func (c *call) timetableOf(current *api.DAG) (*timetable.Timetable, error) {
	version, err := c.api.GetDagVersion(c.ctx, current.DagID, current.Version)
	if err != nil {
		return nil, err
	}
	document, err := dag.Decode(version.Document)
	if err != nil {
		return nil, err
	}
	return document.Timetable()
}
