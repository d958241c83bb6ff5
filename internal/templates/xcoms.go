package templates

import (
	"cmp"
	"slices"

	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
)

// pull is one call of xcom_pull.
type pull struct {
	*names
	query XComQuery
	// tasks, indexes and fallback are the arguments task_ids, map_indexes and default.
	tasks, indexes, fallback jinja.Value
}

func (n *names) xcomPull(c *jinja.Call) jinja.Value {
	a := c.Bind("task_ids?", "dag_id?", "key?", "include_prior_dates?", "map_indexes?", "default?")
	p := pull{names: n, tasks: a[0], indexes: a[4], fallback: a[5]}
	p.query = XComQuery{DagID: n.ctx.DagID, IncludePriorDates: a[3].Truth()}
	if !a[1].IsNone() {
		p.query.DagID = a[1].AsString()
	}
	if key := a[2].Or("return_value"); !key.IsNone() {
		p.query.Key = key.AsString()
	}
	for _, task := range n.oneOrMany(p.tasks) {
		p.query.TaskIDs = append(p.query.TaskIDs, task.AsString())
	}
	for _, index := range n.oneOrMany(p.indexes) {
		p.query.MapIndexes = append(p.query.MapIndexes, index.AsInt())
	}
	return jinja.Unread(p.whole, p.item)
}

func (p pull) find(query XComQuery) []XCom {
	found, err := p.source().XComs(query)
	if err != nil {
		jinja.Fail("read XComs: %w", err)
	}
	return found
}

func (p pull) whole() jinja.Value {
	var found []XCom
	// An empty list selects nothing, whereas an empty filter would match everything.
	if (p.tasks.IsNone() || p.query.TaskIDs != nil) && (p.indexes.IsNone() || p.query.MapIndexes != nil) {
		found = p.find(p.query)
	}
	// One task gives one value, unless it is mapped: then it gives the values of all its instances.
	if !p.tasks.IsList() && !p.indexes.IsList() {
		if len(found) == 0 {
			return p.fallback.Or(nil)
		}
		if found[0].MapIndex < 0 || !p.indexes.IsNone() {
			return p.xcom(p.query.DagID, found[0])
		}
	}
	taskOrder, indexOrder := positions(p.query.TaskIDs), positions(p.query.MapIndexes)
	slices.SortStableFunc(found, func(x, y XCom) int {
		return cmp.Or(
			cmp.Compare(taskOrder[x.TaskID], taskOrder[y.TaskID]), cmp.Compare(x.TaskID, y.TaskID),
			cmp.Compare(indexOrder[x.MapIndex], indexOrder[y.MapIndex]), cmp.Compare(x.MapIndex, y.MapIndex))
	})
	values := make([]jinja.Value, len(found))
	for i, x := range found {
		values[i] = p.xcom(p.query.DagID, x)
	}
	return jinja.Of(values)
}

// item reads one result of a mapped task. Otherwise each instance of a large mapping would read those of all the others.
func (p pull) item(index int) (jinja.Value, bool) {
	ofOneTask := !p.tasks.IsNone() && !p.tasks.IsList() && p.indexes.IsNone()
	if !ofOneTask || p.query.Key == "" || p.query.IncludePriorDates {
		return jinja.Value{}, false
	}
	query := p.query
	query.Only = &index
	found := p.find(query)
	if len(found) == 0 || found[0].MapIndex < 0 {
		return jinja.Value{}, false
	}
	return p.xcom(query.DagID, found[0]), true
}

func positions[T comparable](values []T) map[T]int {
	byValue := make(map[T]int, len(values))
	for position, value := range values {
		byValue[value] = position
	}
	return byValue
}

// xcom gives a template the value of an XCom, and notes whose trigger may have had a hand in it.
func (n *names) xcom(dagID string, x XCom) jinja.Value {
	n.relays = true
	run := escape.RunRef{DagID: dagID, RunID: x.RunID}
	n.otherRuns = append(n.otherRuns, run)
	if x.Load != nil {
		var err error
		x.Value, err = x.Load(&n.share)
		if err != nil {
			jinja.Fail("read XComs: %w", err)
		}
	}
	return n.withMarkedForm(n.parse(x.Value, "null"), run, x)
}

func (n *names) oneOrMany(v jinja.Value) []jinja.Value {
	switch {
	case v.IsNone():
		return nil
	case v.IsList():
		return n.s.Items(v)
	}
	return []jinja.Value{v}
}
