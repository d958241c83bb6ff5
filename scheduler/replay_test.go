package scheduler

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

func TestASeedReplaysExactly(t *testing.T) {
	t.Parallel()
	first := simulate(t, *firstSeed).wholeHistory()
	second := simulate(t, *firstSeed).wholeHistory()
	for n := range min(len(first), len(second)) {
		if first[n] != second[n] {
			t.Fatalf("the histories part at line %d:\n%.2000s\n%.2000s", n+1, first[n], second[n])
		}
	}
	if len(first) != len(second) {
		t.Fatalf("one history has %d lines, and the other %d", len(first), len(second))
	}
}

// note adds a line to the trace.
func (s *simulation) note(words ...any) { s.trace = append(s.trace, s.encode(words)) }

func (s *simulation) encode(value any) string {
	encoded, err := json.Marshal(value)
	check(s.t, err)
	return string(encoded)
}

// These go by the real clock, and hold nothing that the scheduler decides.
var (
	realTimeTables  = []string{"leader", "feed", "blobs", "schema_versions", "log_schema_versions"}
	realTimeColumns = map[string]string{
		"datasets": "created_at", "dataset_references": "created_at", "asset_inlets": "created_at",
		"xcoms": "written_at", "deliveries": "next_try_at",
	}
)

// wholeHistory is the trace, and then all else that the database holds.
func (s *simulation) wholeHistory() []string {
	db := s.store.Read(s.t.Context())
	tables, err := db.Migrator().GetTables()
	check(s.t, err)
	var stored []string
	for _, table := range tables {
		if slices.Contains(realTimeTables, table) {
			continue
		}
		var found []map[string]any
		check(s.t, db.Table(table).Find(&found).Error)
		for _, row := range found {
			delete(row, realTimeColumns[table])
			stored = append(stored, fmt.Sprint(table, " ", s.encode(row)))
		}
	}
	slices.Sort(stored)
	return slices.Concat(s.trace, stored)
}
