package templates

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/internal/templates/pytime"
)

// names makes the values of one session, each when a template first asks for it.
type names struct {
	ctx *Context
	s   *jinja.Session

	conf        *jinja.Value
	previous    *Run
	variables   map[string]*string
	connections map[string]*Connection
	answers     map[escape.RunRef]map[answerKey]escape.Answer
	lookups     int
	// share covers the XComs that the render has read. Whoever starts the render releases it.
	share budget.Share

	// relays tells that a template has read something through which a task may have passed on a trigger's text.
	relays    bool
	otherRuns []escape.RunRef // Those whose XComs a template has read.
}

// attrs is a table of attributes. A function returns anything that jinja.Of takes.
type attrs map[string]func(n *names) any

var topLevel, taskInstanceAttrs, dagRunAttrs attrs

// The tables are filled in init because they lead back to each other.
func init() {
	logical := func(n *names) time.Time { return n.ctx.LogicalDate }
	yesterday := func(n *names) time.Time { return n.ctx.LogicalDate.Add(-24 * time.Hour) }
	tomorrow := func(n *names) time.Time { return n.ctx.LogicalDate.Add(24 * time.Hour) }
	prev := func(n *names) time.Time { return n.tick(n.ctx.PrevTick) }
	next := func(n *names) time.Time { return n.tick(n.ctx.NextTick) }
	topLevel = attrs{
		"logical_date":        date(logical),
		"execution_date":      date(logical),
		"data_interval_start": date(func(n *names) time.Time { return n.ctx.DataIntervalStart }),
		"data_interval_end":   date(func(n *names) time.Time { return n.ctx.DataIntervalEnd }),
		"prev_execution_date": date(prev),
		"next_execution_date": date(next),
		"ts":                  stamp(logical, pytime.TS),
		"ts_nodash":           stamp(logical, pytime.TSNoDash),
		"ts_nodash_with_tz":   stamp(logical, pytime.TSNoDashWithZone),

		"prev_execution_date_success":      date(func(n *names) time.Time { return n.previousSuccess().LogicalDate }),
		"prev_data_interval_start_success": date(func(n *names) time.Time { return n.previousSuccess().DataIntervalStart }),
		"prev_data_interval_end_success":   date(func(n *names) time.Time { return n.previousSuccess().DataIntervalEnd }),
		"prev_start_date_success":          date(func(n *names) time.Time { return n.previousSuccess().StartDate }),
		"prev_end_date_success":            date(func(n *names) time.Time { return n.previousSuccess().EndDate }),

		"run_id":                    func(n *names) any { return jinja.Mark(jinja.Of(n.ctx.RunID)) },
		"params":                    (*names).params,
		"dag":                       (*names).dag,
		"task":                      (*names).task,
		"ti":                        func(n *names) any { return &record{"task instance", n, taskInstanceAttrs} },
		"dag_run":                   func(n *names) any { return &record{"DAG run", n, dagRunAttrs} },
		"var":                       (*names).variableAccessors,
		"conn":                      func(n *names) any { return &accessor{"connection", n.connection} },
		"macros":                    func(*names) any { return macros },
		"map_index":                 func(n *names) any { return n.ctx.MapIndex },
		"expanded_ti_count":         (*names).expandedCount,
		"triggering_dataset_events": (*names).datasetEvents,
		"inlet_events":              func(n *names) any { return &accessor{"inlet", n.inletEvents} },
		"test_mode":                 func(n *names) any { return n.ctx.TestMode },
		"task_instance_key_str": func(n *names) any {
			if n.ctx.NoLogicalDate {
				return jinja.Mark(jinja.Of(n.ctx.DagID + "__" + n.ctx.TaskID + "__" + n.ctx.RunID))
			}
			return n.ctx.DagID + "__" + n.ctx.TaskID + "__" + pytime.DSNoDash(pytime.Moment(n.ctx.LogicalDate))
		},
	}
	topLevel["task_instance"] = topLevel["ti"]
	for prefix, when := range map[string]func(*names) time.Time{
		"": logical, "yesterday_": yesterday, "tomorrow_": tomorrow, "prev_": prev, "next_": next,
	} {
		topLevel[prefix+"ds"], topLevel[prefix+"ds_nodash"] = stamp(when, pytime.DS), stamp(when, pytime.DSNoDash)
	}
	dagRunAttrs = attrs{
		"dag_id":               func(n *names) any { return n.ctx.DagID },
		"run_type":             func(n *names) any { return n.ctx.RunType },
		"external_trigger":     func(n *names) any { return n.external() },
		"start_date":           date(func(n *names) time.Time { return n.ctx.RunStartDate }),
		"run_after":            date(func(n *names) time.Time { return n.ctx.RunAfter }),
		"clear_number":         func(n *names) any { return n.ctx.ClearNumber },
		"triggering_user_name": func(n *names) any { return jinja.Mark(jinja.Of(orNone(n.ctx.TriggeringUser))) },
		"conf":                 func(n *names) any { return n.runConf() },
	}
	for _, name := range []string{"run_id", "logical_date", "execution_date", "data_interval_start", "data_interval_end", "dag"} {
		dagRunAttrs[name] = topLevel[name]
	}
	taskInstanceAttrs = attrs{
		"dag_id":     dagRunAttrs["dag_id"],
		"task_id":    func(n *names) any { return n.ctx.TaskID },
		"try_number": func(n *names) any { return n.ctx.TryNumber },
		"max_tries":  func(n *names) any { return n.ctx.MaxTries },
		"hostname":   func(n *names) any { return n.ctx.Hostname },
		"log_url":    func(n *names) any { return jinja.Mark(jinja.Of(n.ctx.LogURL)) }, // It holds the run id.
		"start_date": date(func(n *names) time.Time { return n.ctx.StartDate }),
		"xcom_pull":  func(n *names) any { return n.xcomPull },
	}
	for _, name := range []string{"run_id", "map_index", "logical_date", "execution_date", "task", "dag_run"} {
		taskInstanceAttrs[name] = topLevel[name]
	}
}

func (n *names) lookup(s *jinja.Session, name string) (jinja.Value, bool) {
	n.s = s
	if raw, ok := n.ctx.Extra[name]; ok {
		n.relays = true
		v := n.parse(raw, "null")
		if slices.Contains(n.ctx.Marked, name) {
			v = jinja.Mark(v)
		}
		return v, true
	}
	if name == "response" && n.ctx.Response != nil {
		return jinja.Of(n.ctx.Response.object()), true
	}
	switch {
	case n.ctx.Airflow3 && slices.Contains(airflow2Names, name):
		return jinja.Undefined("%s is undefined, since Airflow 3 no longer has it", name), true
	case n.ctx.NoLogicalDate && (slices.Contains(datedNames, name) || slices.Contains(airflow2Names, name)):
		return jinja.Undefined("%s is undefined, since the run has no logical date; dag_run.run_after is when it was due", name), true
	}
	return (&record{names: n, attrs: topLevel}).Attr(s, name)
}

// datedNames exist only in a run with a logical date. So do airflow2Names, and only under Airflow 2.
var (
	datedNames = strings.Fields(`logical_date ds ds_nodash ts ts_nodash ts_nodash_with_tz data_interval_start data_interval_end
		prev_data_interval_start_success prev_data_interval_end_success`)
	airflow2Names = strings.Fields(`execution_date prev_execution_date next_execution_date prev_execution_date_success
		prev_ds prev_ds_nodash next_ds next_ds_nodash yesterday_ds yesterday_ds_nodash tomorrow_ds tomorrow_ds_nodash`)
)

// parse reads JSON, or the fallback where there is none.
func (n *names) parse(raw json.RawMessage, fallback string) jinja.Value {
	if len(raw) == 0 || string(raw) == "null" {
		raw = []byte(fallback)
	}
	return n.s.FromJSON(raw)
}

func optionalDate(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return pytime.Moment(t)
}

func date(when func(*names) time.Time) func(*names) any {
	return func(n *names) any { return optionalDate(when(n)) }
}

func stamp(when func(*names) time.Time, format func(pytime.DateTime) string) func(*names) any {
	return func(n *names) any {
		if t := when(n); !t.IsZero() {
			return format(pytime.Moment(t))
		}
		return nil
	}
}

func (n *names) external() bool { return n.ctx.ExternalTrigger || n.ctx.RunType == "manual" }

func (n *names) tick(scheduled time.Time) time.Time {
	if n.external() {
		return n.ctx.LogicalDate
	}
	return scheduled
}

func (n *names) expandedCount() any {
	if n.ctx.MapIndex < 0 {
		return nil
	}
	return n.ctx.ExpandedCount
}

func (n *names) runConf() jinja.Value {
	if n.conf == nil {
		n.conf = new(n.markedExcept(n.ctx.Conf, escape.ListedValues(n.ctx.ParamsSchema, n.ctx.Conf)))
	}
	return *n.conf
}

// markedExcept marks all of a JSON object but the members whose values the author wrote.
func (n *names) markedExcept(object json.RawMessage, authored []string) jinja.Value {
	marked := jinja.Mark(n.parse(object, "{}"))
	if len(authored) == 0 {
		return marked
	}
	plain, mixed := &jinja.Dict{}, &jinja.Dict{}
	plain.Overlay(n.s, n.parse(object, "{}"))
	mixed.Overlay(n.s, marked)
	for _, name := range authored {
		own, _ := plain.Get(name)
		mixed.Set(name, own)
	}
	return jinja.Of(mixed)
}

func (n *names) params() any {
	n.relays = n.relays || n.ctx.Extra != nil // A mapping can set params.
	defaults := &jinja.Dict{}
	defaults.Overlay(n.s, n.parse(n.ctx.Params, "{}"))
	params := &jinja.Dict{}
	params.Overlay(n.s, jinja.Of(defaults))
	params.Overlay(n.s, n.runConf())
	for _, name := range escape.RepeatedDefaults(n.ctx.Params, n.ctx.Conf) {
		own, _ := defaults.Get(name)
		params.Set(name, own)
	}
	return params
}

func (n *names) dag() any {
	return n.document("DAG", "<DAG: "+n.ctx.DagID+">", n.ctx.DAG, attrs{
		"dag_id":   dagRunAttrs["dag_id"],
		"timezone": func(n *names) any { return pytime.Zone(cmp.Or(n.ctx.Timezone, "UTC")) },
	})
}

func (n *names) task() any {
	return n.document("task", "<Task: "+n.ctx.TaskID+">", n.ctx.Task, attrs{
		"task_id": taskInstanceAttrs["task_id"],
		"dag_id":  dagRunAttrs["dag_id"],
		"dag":     (*names).dag,
	})
}

// record is an object whose attributes come from a table. It cannot be printed, which keeps
// the run id from leaving a task instance or a run without its mark.
type record struct {
	typeName string
	names    *names
	attrs    attrs
}

func (r *record) TypeName() string { return r.typeName }

func (r *record) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	if get, ok := r.attrs[name]; ok {
		return jinja.Of(get(r.names)), true
	}
	return jinja.Value{}, false
}

// document is a DAG or a task: a record, with the keys of its JSON as further attributes.
type document struct {
	record
	label  string
	raw    json.RawMessage
	fields *jinja.Dict
}

func (n *names) document(typeName, label string, raw json.RawMessage, fixed attrs) *document {
	return &document{record: record{typeName, n, fixed}, label: label, raw: raw}
}

func (d *document) String() string { return d.label }

func (d *document) Attr(s *jinja.Session, name string) (jinja.Value, bool) {
	if v, ok := d.record.Attr(s, name); ok {
		return v, true
	}
	if d.fields == nil {
		d.fields = &jinja.Dict{}
		d.fields.Overlay(s, d.names.parse(d.raw, "{}"))
	}
	v, ok := d.fields.Get(name)
	if text, isText := v.Any().(string); isText && (name == "start_date" || name == "end_date") {
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return jinja.Of(pytime.Moment(t)), true
		}
	}
	return v, ok
}

// object is an object whose attributes are known when it is made.
type object struct {
	typeName string
	attrs    map[string]jinja.Value
}

func newObject(typeName string, fields map[string]any) *object {
	o := &object{typeName, make(map[string]jinja.Value, len(fields))}
	for name, v := range fields {
		o.attrs[name] = jinja.Of(v)
	}
	return o
}

func (o *object) TypeName() string { return o.typeName }

func (o *object) Attr(_ *jinja.Session, name string) (jinja.Value, bool) {
	v, ok := o.attrs[name]
	return v, ok
}

func orNone[T comparable](v T) any {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

func (r *Response) object() *object {
	header := func(name string) (jinja.Value, bool) {
		values := r.Header.Values(name)
		return jinja.Of(strings.Join(values, ", ")), len(values) > 0
	}
	var parsed *jinja.Value
	return newObject("response", map[string]any{
		"status_code": r.StatusCode,
		"ok":          r.StatusCode < 400,
		"text":        string(r.Body),
		"headers":     &accessor{"header", header},
		"json": func(c *jinja.Call) jinja.Value {
			c.Bind()
			if parsed == nil {
				parsed = new(c.S.FromJSON(r.Body))
			}
			return *parsed
		},
	})
}

// check tells whether a path leads anywhere, as far as it runs through objects like this one.
func (o *object) check(path []string) error {
	v, ok := o.attrs[path[0]]
	if !ok {
		var known []string
		for name := range o.attrs {
			known = append(known, name)
		}
		return fmt.Errorf("%s.%s is unknown or not supported%s", o.typeName, path[0], suggest(path[0], known))
	}
	if inner, ok := v.Any().(*object); ok && len(path) > 1 {
		return inner.check(path[1:])
	}
	return nil
}
