package templates

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/templates/jinja"
)

func TestRenderJSONKeepsAllButTheTemplates(t *testing.T) {
	ctx := &Context{Params: json.RawMessage(`{"n": 3, "list": [1, "a"]}`), Conf: json.RawMessage(`{"text": "\"<{{ 1 }}>\""}`)}
	raw := json.RawMessage(`{"z": 1.0, "{{ key }}": [12345678901234567890, "{{ params.n }}", "{{ params.list }}"], "a": "\u007b{ params.text }}"}`)
	for native, want := range map[bool]string{
		false: `{"z": 1.0, "{{ key }}": [12345678901234567890, "3", "[1, 'a']"], "a": "\"<{{ 1 }}>\""}`,
		true:  `{"z": 1.0, "{{ key }}": [12345678901234567890, 3, [1,"a"]], "a": "<{{ 1 }}>"}`,
	} {
		if got, err := RenderJSON(raw, native, ctx); err != nil || string(got) != want {
			t.Errorf("native %v gave %s, %v\nwant %s", native, got, err, want)
		}
	}
}

func TestChecksOfAResponse(t *testing.T) {
	ctx := &Context{Response: &Response{StatusCode: 201, Header: http.Header{"Etag": {"x"}}, Body: []byte(`{"rows": [], "done": true}`)}}
	for src, want := range map[string]bool{
		"{{ response.json().done }}": true, " {{ response.json().rows }}\n": false, "{{ response.ok and response.headers['ETag'] == 'x' }}": true,
		"{% if response.status_code == 200 %}yes{% endif %}": false, "{{ response.json().rows | length }}": false, "false": false,
	} {
		if got, err := Truth(src, ctx); err != nil || got != want {
			t.Errorf("%s gave %v, %v", src, got, err)
		}
	}
}

func TestLookups(t *testing.T) {
	source := &memory{variables: map[string]string{"v": "1"}, xcoms: []storedXCom{
		{XCom{TaskID: "each", MapIndex: 1, Value: []byte(`"b"`)}, "return_value"},
		{XCom{TaskID: "each", MapIndex: 0, Value: []byte(`"a"`)}, "return_value"},
		{XCom{TaskID: "one", MapIndex: -1, Value: []byte(`7`)}, "return_value"},
	}}
	ctx := &Context{Source: source}
	const src = "{{ var.value.v }}{{ var.json.v + 1 }} {{ ti.xcom_pull('each') }} {{ ti.xcom_pull('each', map_indexes=1) }} " +
		"{{ ti.xcom_pull(['one', 'each']) }} {{ ti.xcom_pull('none', default=0) }}"
	if got, err := Render(src, escape.Text, ctx); err != nil || got != "12 ['a', 'b'] b [7, 'a', 'b'] 0" || source.reads != 1 {
		t.Errorf("got %q, %v, after %d reads", got, err, source.reads)
	}
	if _, err := Render("{% for i in range(10001) %}{{ var.value.get(i | string, '') }}{% endfor %}", escape.Text, ctx); !strings.Contains(fmt.Sprint(err), "10000 lookups") {
		t.Errorf("got %v", err)
	}
	source.err = errors.New("the server is away")
	if _, err := Render("{{ var.value.get('v', 'fallback') }}", escape.Text, ctx); !errors.Is(err, source.err) {
		t.Errorf("a failed lookup gave %v", err)
	}
}

func TestTheLimitCountsWhatEscapingAdds(t *testing.T) {
	ctx := &Context{RunID: "''''", MaxBytes: 23}
	if _, err := Render("echo '{{ run_id }}'", escape.Shell, ctx); err != nil {
		t.Error(err)
	}
	ctx.MaxBytes--
	if _, err := Render("echo '{{ run_id }}'", escape.Shell, ctx); !strings.Contains(fmt.Sprint(err), "limit of 22 bytes") {
		t.Errorf("got %v", err)
	}
}

func TestEveryWayToATriggersTextIsMarked(t *testing.T) {
	const text = "2026"
	ctx := &Context{
		RunID: text, LogURL: text, Conf: json.RawMessage(`{"v": "2026", "2026": 1, "layout": "2026"}`),
		Extra: map[string]json.RawMessage{"mapped": []byte(`{"v": "2026"}`)}, Marked: []string{"mapped"},
		Source: &memory{},
		DatasetEvents: func(*budget.Share) ([]escape.DatasetEvent, error) {
			return []escape.DatasetEvent{{URI: "u", Extra: []byte(`{"v": "2026"}`), SourceRunID: text}}, nil
		},
	}
	for _, expression := range []string{
		"run_id", "ti.run_id", "ti.dag_run.run_id", "ti.log_url", "dag_run.conf", "params", "params | list", "ti.dag_run.conf.v", "mapped.v",
		"triggering_dataset_events.u[0].extra.v", "triggering_dataset_events.u[0].source_run_id", "dag_run | attr('run_id')", "'{0.run_id}'.format(ti)",
		"macros.json.dumps(params)", "macros.json.loads(run_id)", "macros.ds_add(run_id, 0)", "macros.datetime(2000, 1, 1).strftime(params.layout)",
		"var.value.get('missing', run_id)", "ti.xcom_pull('none', default=run_id)", "macros.datetime.strptime(run_id, '%Y').year",
	} {
		parts, err := RenderParts("{{ "+expression+" }}", ctx)
		if err != nil || len(parts) != 1 || !parts[0].Marked || !strings.Contains(parts[0].Text, text) {
			t.Errorf("%s gave %+v, %v", expression, parts, err)
		}
	}
}

// The expected values are pendulum 3's.
func TestInDaysCountsDatesAndDaysCountsTime(t *testing.T) {
	ctx := &Context{LogicalDate: time.Date(2024, 3, 10, 6, 30, 0, 0, time.UTC)}
	const src = "{% set later = logical_date.next(2) %}{{ later.diff(logical_date).in_days() }} {{ (later - logical_date).days }}"
	if got, err := Render(src, escape.Text, ctx); err != nil || got != "3 2" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAScriptAsAnEditorSavesIt(t *testing.T) {
	for _, src := range []string{"\ufeff{{ 1 }}\r\n2\r\n", "\xff\xfe{\x00{\x001\x00}\x00}\x00\n\x002\x00"} {
		if got, err := Render(src, escape.Shell, &Context{}); err != nil || got != "1\n2" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

// No template panics, and what fails to render says where.
func FuzzRender(f *testing.F) {
	c := loadConformance(f)
	for _, tc := range c.Cases {
		f.Add(tc.Template)
	}
	f.Add(`{% macro m(a, b=[1]) %}{% for k, v in dict(a=a) | dictsort %}'{{ '%5s' % v | quote }}'{% endfor %}{% endmacro %}{{ m(run_id) }}`)
	f.Add(`DO $a$ BEGIN /* {{ run_id }} */ SELECT E'{{ run_id }}', $${{ params | tojson }}$$; END $a$`)
	ctx := c.context(c.Cases[0].Context)
	ctx.MaxBytes, ctx.Source = 1<<16, &memory{}
	f.Fuzz(func(t *testing.T, src string) {
		if _, err := Check(src, escape.Shell); err != nil {
			if place, ok := errors.AsType[*jinja.Error](err); !ok || place.Line < 1 {
				t.Fatalf("an error without a place: %v", err)
			}
		}
		for _, mode := range []escape.Mode{escape.Shell, escape.PostgreSQL, escape.MySQL} {
			if text, err := Render(src, mode, ctx); err == nil && len(text) > max(ctx.MaxBytes, len(src)) {
				t.Fatalf("%d bytes", len(text))
			}
		}
		if value, err := Evaluate(src, ctx); err == nil && !json.Valid(value) {
			t.Fatalf("not JSON: %s", value)
		}
	})
}

func TestNamesThatARunLacksSayWhy(t *testing.T) {
	due := time.Date(2024, 3, 10, 6, 30, 0, 0, time.UTC)
	dateless := &Context{NoLogicalDate: true, RunAfter: due, ClearNumber: 2, TriggeringUser: "ada"}
	const src = "{{ dag_run.run_after | ds }} {{ dag_run.logical_date }} {{ ds is defined }} {{ dag_run.clear_number }} {{ dag_run.triggering_user_name }}"
	if got, err := Render(src, escape.Text, dateless); err != nil || got != "2024-03-10 None False 2 ada" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Render("{{ ds }}", escape.Text, dateless); err == nil || !strings.Contains(err.Error(), "no logical date") {
		t.Errorf("ds without a logical date gave %v", err)
	}
	_, err := Render("{{ next_ds }}", escape.Text, &Context{Airflow3: true, LogicalDate: due})
	if err == nil || !strings.Contains(err.Error(), "Airflow 3") {
		t.Errorf("next_ds in Airflow 3 gave %v", err)
	}
}
