package models_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

// statements is a logger that keeps the SQL.
type statements struct {
	logger.Interface
	all []string
}

func (s *statements) Trace(_ context.Context, _ time.Time, describe func() (string, int64), _ error) {
	statement, _ := describe()
	s.all = append(s.all, statement)
}

// SQLite plans without statistics, so an empty table gets the plan that a huge one would.
func TestInstanceListsSearchAnIndex(t *testing.T) {
	const byKey, byState = "SEARCH t USING PRIMARY KEY (run_pk=?", "INDEX task_instances_state (state=?"
	db, lately := testdb.SQLite(t).Read(t.Context()), record.TimeRange{From: new(models.Now())}
	for name, c := range map[string]struct {
		filter models.InstanceFilter
		want   string
	}{
		"a run":             {models.InstanceFilter{DagIDs: []string{"d"}, RunIDs: []string{"r"}, States: []record.State{record.Failed}}, byKey},
		"a DAG's successes": {models.InstanceFilter{DagIDs: []string{"d"}, States: []record.State{record.Success}}, byKey},
		"recent runs":       {models.InstanceFilter{Dates: models.Dates{Logical: lately}}, byKey},
		"all that run":      {models.InstanceFilter{States: []record.State{record.Running}}, byState},
		"all ended lately":  {models.InstanceFilter{Dates: models.Dates{End: lately}}, byState + " AND updated_at>?"},
	} {
		seen := &statements{Interface: logger.Discard}
		// An empty page past the first makes it count too.
		if _, _, err := models.ListInstances(db.Session(&gorm.Session{Logger: seen}), c.filter, models.Page{Limit: 100, Offset: 100}); err != nil || len(seen.all) != 2 {
			t.Fatalf("%s: %v after %q", name, err, seen.all)
		}
		for _, statement := range seen.all {
			var steps []struct{ Detail string }
			if err := db.Raw("EXPLAIN QUERY PLAN " + statement).Scan(&steps).Error; err != nil {
				t.Fatal(err)
			}
			for _, step := range steps { // The first step on t picks the rows; a later one only fetches the page.
				if strings.Contains(step.Detail+" ", " t ") {
					if !strings.Contains(step.Detail, c.want) {
						t.Errorf("%s: %s, in %s", name, step.Detail, statement)
					}
					break
				}
			}
		}
	}
}
