package dag

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func decode(t testing.TB, document string) *DAG {
	t.Helper()
	d, err := Decode([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEncodeKeepsOrderNumbersAndText(t *testing.T) {
	d := decode(t, `{"dag_id":"d","schedule":{"datasets":["a",{"any":["b","c"]}]},"params":{"z":12345678901234567890,"a":1.0},
		"tasks":[{"task_id":"t","operator":"bash", "bash_command" : "a && b > \"}\\\\", "retry_delay":5400,
		"expand":{"env":{"zip":[[1],{"xcom":"u"}],"longest":true},"c\"wd":[]}}]}`)
	document := string(Encode(d))
	for _, want := range []string{
		`"schedule":{"datasets":{"all":["a",{"any":["b","c"]}]}}`,
		`"params":{"z":12345678901234567890,"a":1.0}`,
		`"bash_command":"a && b > \"}\\\\"`,
		`"retry_delay":"1h30m"`,
		`"expand":{"env":{"zip":[[1],{"xcom":"u","key":"return_value"}],"longest":true},"c\"wd":[]}`,
	} {
		if !strings.Contains(document, want) {
			t.Errorf("%s lacks %s", document, want)
		}
	}
	equal(t, "arguments", len(d.Tasks[0].Args), 1)
	equal(t, "decoded again", decode(t, document), d)
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "3d": 72 * time.Hour, "1d 12h": 36 * time.Hour, "0": 0,
		"1.5d": 36 * time.Hour, "0.25": 250 * time.Millisecond, "50ms": 50 * time.Millisecond, "-1h": -time.Hour,
	} {
		got, err := ParseDuration(text)
		again, _ := ParseDuration(got.String())
		if err != nil || time.Duration(got) != want || again != got {
			t.Errorf("%q: got %v, %v, and again %v; want %v", text, got, err, again, want)
		}
	}
	for _, text := range []string{"", "-", "5 minutes", "d", "1y", "NaN", "Inf", "1e30", "999999d", "99999999999h"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestCheckConf(t *testing.T) {
	d := decode(t, `{"params":{"n":1,"at":"12:13:14"},"params_schema":{"n":{"type":"integer","maximum":9},
		"at":{"format":"time"},"day":{"type":"string","format":"date"}}}`)
	for conf, want := range map[string]string{
		`{"day":"2026-01-31","other":1}`:   "",
		``:                                 `param "day" has no default`,
		`{"day":"2026-02-30"}`:             `param "day" breaks its schema: '2026-02-30' is not valid date`,
		`{"day":"2026-01-31","n":10}`:      `param "n" breaks its schema: maximum: got 10, want 9`,
		`{"day":"2026-01-31","n":"1"}`:     `param "n" breaks its schema: got string, want integer`,
		`{"day":"2026-01-31","at":"noon"}`: `write HH:MM:SS`,
		`[1]`:                              "conf must be a JSON object",
	} {
		err := d.CheckConf([]byte(conf))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", conf, err, want)
		}
	}
}

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
