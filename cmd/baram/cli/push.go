package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/bundle"
)

// localLimits only keep a wrong path from filling the memory. The server has limits of its own, which may be raised.
var localLimits = bundle.Limits{Upload: 1 << 30, Unpacked: 1 << 30}

// sources is what the paths of a command line hold, as one upload.
type sources struct {
	files bundle.Files
	// places has the path on disk of each file, so that an editor can go to a problem.
	places map[string]string
}

// readSources names the files of a folder by their path within it, and any other file by its base name.
func readSources(paths []string) (*sources, error) {
	s := &sources{files: bundle.Files{}, places: map[string]string{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files, err := bundle.ReadPath(path, localLimits)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if _, isVersion := files[bundle.Manifest]; isVersion && len(paths) > 1 {
			return nil, misuse("%s is a downloaded version, which cannot be joined with other files; name it alone", path)
		}
		for name, content := range files {
			place := path
			if info.IsDir() || name != filepath.Base(path) { // The latter is an archive.
				place = filepath.Join(path, name)
			}
			if other, twice := s.files[name]; twice && !bytes.Equal(other, content) {
				return nil, fmt.Errorf(
					"%s and %s would both be named %s; name the folder that holds them both",
					s.places[name],
					place,
					name,
				)
			}
			s.files[name], s.places[name] = content, place
		}
	}
	if len(s.files) == 0 {
		return nil, fmt.Errorf("there are no files in %s", strings.Join(paths, ", "))
	}
	return s, nil
}

// tell prints problems as compilers do.
func (s *sources) tell(c *call, kind string, problems []dag.Problem) {
	for _, problem := range problems {
		if place, ok := s.places[problem.File]; ok {
			problem.File = place
		}
		problem.Message = kind + ": " + problem.Message
		c.say("%s", problem)
	}
}

func problemsOf(findings []api.Finding) []dag.Problem {
	problems := make([]dag.Problem, len(findings))
	for i, f := range findings {
		problems[i] = dag.Problem{File: f.File, Line: f.Line, Column: f.Column, Message: f.Message}
	}
	return problems
}

func (s *sources) upload(c *call, params *api.UploadDagsParams) (*api.UploadResult, error) {
	stop := c.showInstalls()
	result, err := c.api.Upload(c.ctx, s.files, params)
	stop()
	if refusal, ok := errors.AsType[*baram.Error](err); ok && len(refusal.Findings) > 0 {
		s.tell(c, "error", problemsOf(refusal.Findings))
		return nil, fmt.Errorf("the files have %s, so nothing was changed", count(len(refusal.Findings), "problem"))
	}
	if err != nil {
		return nil, err
	}
	s.tell(c, "warning", problemsOf(result.Warnings))
	c.sayAirflow(result.Airflow)
	return result, nil
}

func pushCommand() *cobra.Command {
	var params api.UploadDagsParams
	var name string
	var paused bool
	var airflow func() *int
	cmd := remote("push PATH...", "Upload files, folders or archives as one: all of their DAGs or none", func(c *call) error {
		s, err := readSources(c.args)
		if err != nil {
			return err
		}
		params.Bundle = unlessZero(name)
		if c.cmd.Flags().Changed("paused") {
			params.Paused = &paused
		}
		params.Airflow = airflow()
		result, err := s.upload(c, &params)
		if err != nil {
			return err
		}
		return c.showUpload(result)
	})
	cmd.Long = "A folder's files are named by their path within it, and a single file by its base name. " +
		"To give a DAG its helper files, push the folder."
	cmd.Example = "  baram dags push dags/ --bundle analytics --prune"
	flags := cmd.Flags()
	flags.StringVar(&name, "bundle", "", "the bundle that the DAGs belong to (default \"default\")")
	params.Prune = flags.Bool("prune", false, "deactivate the DAGs of --bundle that the files lack")
	params.Force = flags.Bool("force", false, "take over DAGs that belong to another bundle")
	params.DryRun = flags.BoolP("dry-run", "n", false, "show the differences and the next runs, and change nothing")
	flags.BoolVar(&paused, "paused", false, "whether new DAGs start paused; --paused=false starts all of them")
	airflow = addAirflowFlag(cmd)
	return addOutputFlag(cmd)
}

func (c *call) showUpload(result *api.UploadResult) error {
	if c.forScripts() {
		return c.dump(result)
	}
	if err := c.show(result.Dags, "dag_id version changed is_paused"); err != nil {
		return err
	}
	for _, uploaded := range result.Dags {
		if diff := val(uploaded.Diff); diff != "" {
			c.print("\n%s", printable(strings.TrimRight(diff, "\n")))
		}
		if uploaded.Moves != nil {
			c.print("%s: %s", uploaded.DagID, *uploaded.Moves)
		}
		if due := val(uploaded.CatchupRuns); due > 0 {
			c.print("%s: %s already due", uploaded.DagID, count(due, "run"))
		}
		for _, run := range val(uploaded.NextRuns) {
			c.print("%s: the run for %s is due at %s", uploaded.DagID, run.LogicalDate, run.RunAfter)
		}
	}
	for _, dagID := range result.Deactivated {
		c.print("%s: deactivated, as the files lack it", dagID)
	}
	if result.DryRun {
		c.say("This was a dry run: nothing was changed.")
	}
	return nil
}
