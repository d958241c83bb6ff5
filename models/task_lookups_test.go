package models_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

func TestWhatTasksLookUp(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		h.create(&record.DAG{DagID: "a", LastParsedAt: day(0)}, &record.DAG{DagID: "b", LastParsedAt: day(0)})
		h.create([]record.Run{
			{ID: 1, DagID: "a", RunID: "late", RunType: "scheduled", State: record.Success, LogicalDate: new(day(3)), Conf: "{}"},
			{ID: 2, DagID: "a", RunID: "early", RunType: "manual", State: record.Failed, LogicalDate: new(day(1)), Conf: `{"v":"é"}`},
			{ID: 3, DagID: "a", RunID: "undated", RunType: "manual", State: record.Running, RunAfter: day(2), ExternalTrigger: true},
			{ID: 4, DagID: "b", RunID: "other", RunType: "backfill", State: record.Success, LogicalDate: new(day(3)), Conf: "{}"},
		})
		checkRunListings(t, h)
		checkInstancePages(t, h)
		checkNewestXComs(t, h)
	})
}

func checkRunListings(t *testing.T, h *history) {
	type query = protocol.RunQuery
	db := h.Store.Read(t.Context())
	for name, c := range map[string]struct {
		listing protocol.RunListing
		want    string
	}{
		"by date":      {protocol.RunListing{RunQuery: query{DagID: "a"}}, "early undated late"},
		"any DAG":      {protocol.RunListing{RunQuery: query{AnyDAG: true}}, "early undated late other"},
		"backwards":    {protocol.RunListing{RunQuery: query{AnyDAG: true}, Descending: true}, "other late undated early"},
		"between":      {protocol.RunListing{RunQuery: query{DagID: "a", From: new(day(1)), To: new(day(2))}}, "early undated"},
		"before":       {protocol.RunListing{RunQuery: query{DagID: "a", Before: new(day(3))}}, "early"},
		"types":        {protocol.RunListing{RunQuery: query{AnyDAG: true, Types: []string{"scheduled", "backfill"}}}, "late other"},
		"states":       {protocol.RunListing{RunQuery: query{DagID: "a", States: []string{"failed"}}}, "early"},
		"not external": {protocol.RunListing{RunQuery: query{DagID: "a", ExternalTrigger: new(false)}}, "early late"},
		"by id":        {protocol.RunListing{RunQuery: query{AnyDAG: true, ID: 4}}, "other"},
		"no DAG":       {protocol.RunListing{}, ""},
	} {
		var ids []string
		for c.listing.Limit = 1; len(ids) < 10; {
			page, err := models.RunsForTask(db, c.listing)
			h.check(err)
			if len(page) == 0 {
				break
			}
			ids = append(ids, page[0].RunID)
			c.listing.After = &protocol.RunPosition{Date: page[0].Date(), ID: page[0].ID}
		}
		count, err := models.CountRunsForTask(db, c.listing.RunQuery)
		if got := strings.Join(ids, " "); got != c.want || count != len(ids) {
			t.Errorf("%s: got %q, want %q; the count is %d (%v)", name, got, c.want, count, err)
		}
	}

	dated := query{DagID: "a", RunIDs: []string{"early", "late"}}
	for withConf, want := range map[bool]string{false: "null {} ", true: `{"v":"é"} `} {
		page, err := models.RunsForTask(db, protocol.RunListing{RunQuery: dated, WithConf: withConf})
		h.check(err)
		var got string
		for _, run := range page {
			got += string(run.Conf) + " "
		}
		if got != want {
			t.Errorf("the confs are %q, want %q", got, want)
		}
	}
}

func checkInstancePages(t *testing.T, h *history) {
	h.create([]record.TaskInstance{
		{RunPK: 1, TaskID: "part", MapIndex: 0, State: record.Success, AttemptID: "try", Pool: "small", Note: new("seen")},
		{RunPK: 1, TaskID: "part", MapIndex: 1, State: record.Failed},
		{RunPK: 1, TaskID: "sum", MapIndex: -1, State: record.Failed},
		{RunPK: 2, TaskID: "part", MapIndex: -1, State: record.Failed},
	})
	h.create(&record.Attempt{ID: "try", RunPK: 1, TaskID: "part", Hostname: "box", PID: 7, QueuedAt: day(4)})
	query := protocol.InstanceQuery{RunQuery: protocol.RunQuery{DagID: "a"}, Page: &protocol.InstancePage{Limit: 1}}
	var got []string
	for len(got) < 10 {
		page, err := h.Store.InstancesForTask(t.Context(), query)
		h.check(err)
		if len(page) == 0 {
			break
		}
		i := page[0]
		wasQueued := i.QueuedAt != nil && i.QueuedAt.Equal(day(4))
		got = append(got, fmt.Sprintf("%s/%s/%d %s %s %d %t %t", i.RunID, i.TaskID, i.MapIndex, i.Pool, i.Hostname, i.PID, wasQueued, i.Note != nil))
		query.Page = &protocol.InstancePage{Limit: 1, RunPK: i.RunPK, TaskID: i.TaskID, MapIndex: i.MapIndex}
	}
	const want = "late/part/0 small box 7 true true, late/part/1   0 false false, late/sum/-1   0 false false, early/part/-1   0 false false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func checkNewestXComs(t *testing.T, h *history) {
	for key, n := range map[string]int{"first": 1, "output": 2, protocol.ReturnValue: 2} {
		h.create(&record.XCom{RunPK: 1, TaskID: "sum", MapIndex: -1, Key: key, Value: "1", WrittenAt: day(n)})
	}
	found, err := models.PullXComs(h.Store.Read(t.Context()), protocol.XComQuery{DagID: "a", RunID: "late", TaskIDs: []string{"sum"}, Newest: true})
	h.check(err)
	var keys []string
	for _, xcom := range found {
		keys = append(keys, xcom.Key)
	}
	if strings.Join(keys, " ") != "return_value output first" || !found[2].WrittenAt.Equal(day(1)) {
		t.Errorf("got %+v", found)
	}
}
