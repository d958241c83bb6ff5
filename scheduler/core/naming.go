package core

import (
	"regexp"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// The ids of runs.

// runIDPattern is Airflow's allowed_run_id_pattern.
var runIDPattern = regexp.MustCompile(`^[A-Za-z0-9_.~:+-]{1,250}$`)

// checkIDCharacters refuses an id that a URL cannot hold.
func checkIDCharacters(id string) error {
	if !runIDPattern.MatchString(id) || id == "~" || id == "." || id == ".." {
		return refusal.New(refusal.ErrInvalid,
			"the run id %.300q is not allowed; use up to 250 letters, digits and _ . ~ : + - (but not ~, . or .. alone)", id)
	}
	return nil
}

// checkRunID also refuses the id of a triggered run that would pass for that of another type.
func checkRunID(document *dag.DAG, id, runType string) error {
	if err := checkIDCharacters(id); err != nil {
		return err
	}
	reserved := []string{record.ScheduledRun, record.BackfillRun, record.DatasetRun}
	if document.IsAirflow3() && runType == record.ManualRun {
		reserved = append(reserved, record.AssetRun, record.OperatorRun, record.MaterializationRun)
	}
	for _, other := range reserved {
		if strings.HasPrefix(id, other+"__") {
			return refusal.New(refusal.ErrInvalid, "a run id that begins with %s__ is kept for %[1]s runs; choose another", other)
		}
	}
	return nil
}

// orderedBy is the time by which runs are ordered and named: in Airflow 2 its logical date, and in Airflow 3 when it is due.
func orderedBy(document *dag.DAG, row record.Run) time.Time {
	if document.IsAirflow3() {
		return row.RunAfter
	}
	return row.Date()
}

// runID writes the time as Python's isoformat does, as Airflow's ids have it.
func runID(runType string, at time.Time) string {
	layout := "2006-01-02T15:04:05.000000+00:00"
	if at.Nanosecond() == 0 {
		layout = "2006-01-02T15:04:05+00:00"
	}
	return runType + "__" + at.UTC().Format(layout)
}

// randomRunID ends in eight random characters, as Airflow 3's does when several runs may be due at one time.
func (c *Core) randomRunID(runType string, at time.Time) string {
	return runID(runType, at) + "_" + record.Hash([]byte(c.cfg.NewID()))[:8]
}
