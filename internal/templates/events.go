package templates

import (
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
)

func (n *names) datasetEvents() any {
	found, err := n.ctx.events(&n.share)
	if err != nil {
		jinja.Fail("read the events that triggered the run: %w", err)
	}
	var uris []string
	byURI := map[string][]jinja.Value{}
	for _, e := range found {
		if byURI[e.URI] == nil {
			uris = append(uris, e.URI)
		}
		byURI[e.URI] = append(byURI[e.URI], n.event(e))
	}
	events := &jinja.Dict{}
	for _, uri := range uris {
		events.Set(uri, jinja.Of(byURI[uri]))
	}
	return events
}

func (n *names) inletEvents(name string) (jinja.Value, bool) {
	if n.ctx.Inlets == nil {
		return jinja.Value{}, false
	}
	found, isInlet, err := n.ctx.Inlets.Events(name, &n.share)
	if err != nil {
		jinja.Fail("read the events of the inlet %.80q: %w", name, err)
	}
	events := make([]jinja.Value, len(found))
	for i, e := range found {
		events[i] = n.event(e)
	}
	return jinja.Of(events), isInlet
}

// event marks what a trigger can choose: who may trigger a run may also post an event, or name the run that makes one.
func (n *names) event(e escape.DatasetEvent) jinja.Value {
	return jinja.Of(newObject("dataset event", map[string]any{
		"uri":              e.URI,
		"dataset":          newObject("dataset", map[string]any{"uri": e.URI}),
		"extra":            jinja.Mark(n.parse(e.Extra, "{}")),
		"source_dag_id":    orNone(e.SourceDagID),
		"source_task_id":   orNone(e.SourceTaskID),
		"source_run_id":    jinja.Mark(jinja.Of(orNone(e.SourceRunID))),
		"source_map_index": e.SourceMapIndex,
		"timestamp":        optionalDate(e.Timestamp),
	}))
}
