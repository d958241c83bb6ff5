package tasksdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/connect/mask"
)

func TestAValueKeepsItsOrderAndItsKindsOfNumber(t *testing.T) {
	const text = `{"z":[1.0,1,-0.0,1e+16,1.5e-05,18446744073709551615,-9223372036854775808],"a":{"é\u0000<":[[],{},null,true]}}`
	packed, err := appendPacked(nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	got, rest, err := appendJSON(nil, packed, 0)
	if string(got) != text || len(rest) > 0 || err != nil {
		t.Errorf("got %s, %d further bytes and %v", got, len(rest), err)
	}
	for cut := range len(packed) {
		if _, _, err := appendJSON(nil, packed[:cut], 0); err == nil {
			t.Errorf("the first %d bytes were read as a value", cut)
		}
	}
}

func TestWhatJSONLacks(t *testing.T) {
	moment := time.Date(2024, 3, 10, 0, 0, 0, 1000, time.UTC)
	for want, packed := range map[string][]byte{
		`"2024-03-10T00:00:00.000001Z"`: msgp.AppendTimeExt(nil, moment),
		`{"1":null}`:                    msgp.AppendNil(msgp.AppendInt(msgp.AppendMapHeader(nil, 1), 1)),
		"cannot hold the number +Inf":   msgp.AppendFloat64(nil, math.Inf(1)),
		"cannot hold a value of the":    msgp.AppendBytes(nil, []byte("x")),
		"nested too deeply":             bytes.Repeat([]byte{0x91}, 2*deepest),
	} {
		got, _, err := appendJSON(nil, packed, 0)
		if !strings.Contains(fmt.Sprint(string(got), err), want) {
			t.Errorf("got %.50s and %v, want %s", got, err, want)
		}
	}
}

// received decodes what send has written.
func received(t *testing.T, reply Reply) string {
	var socket bytes.Buffer
	send(&socket, 7, reply, nil)
	id, rest, err := readRequest(&socket, math.MaxInt32)
	if id != 7 || err != nil || socket.Len() > 0 {
		t.Fatalf("got the id %d, %d further bytes and %v", id, socket.Len(), err)
	}
	body, rest, err := appendJSON(nil, rest, 0)
	if err != nil {
		t.Fatal(err)
	}
	failure, _, _ := appendJSON(nil, rest, 0)
	return string(body) + " " + string(failure)
}

func TestALongReply(t *testing.T) {
	value := func(text string) lazyValue {
		return func(*budget.Share) (json.RawMessage, error) { return []byte(text), nil }
	}
	large := `"` + strings.Repeat("x", mostInMemory) + `"`
	if got := received(t, Reply{"root": []lazyValue{value(large), value(large), value("1")}}); got != `{"root":[`+large+","+large+`,1]} null` {
		t.Errorf("got %d bytes: %.50s", len(got), got)
	}
	got := received(t, Reply{"root": []lazyValue{value(large), value("18446744073709551616")}})
	if !strings.HasPrefix(got, "null {") || !strings.Contains(got, "has more than the 64 bits") {
		t.Errorf("got %.300s", got)
	}
}

// The expected values are Python's, for list(range(5))[start:stop:step].
func TestSlices(t *testing.T) {
	for given, want := range map[string]string{
		`{}`: "[0 1 2 3 4]", `{"start":1,"stop":-1}`: "[1 2 3]", `{"start":-2}`: "[3 4]", `{"start":-9,"stop":9,"step":2}`: "[0 2 4]",
		`{"step":-1}`: "[4 3 2 1 0]", `{"start":9,"stop":1,"step":-2}`: "[4 2]", `{"stop":-9,"step":-3}`: "[4 1]", `{"start":3,"stop":1}`: "[]",
		`{"start":1,"step":9223372036854775807}`: "[1]",
	} {
		var s slice
		if err := json.Unmarshal([]byte(given), &s); err != nil || fmt.Sprint(s.indexes(5)) != want {
			t.Errorf("%s gives %v and %v, want %s", given, s.indexes(5), err, want)
		}
	}
}

func TestRecordsBecomeLinesHoweverTheyAreCut(t *testing.T) {
	const head = "\x1e" + `{"timestamp":"2024-03-10T01:02:03.456789Z","level":"info","filename":"a.py","lineno":3,"logger":"x",`
	const start = "[2024-03-10T01:02:03.456+0000] {a.py:3} INFO - "
	output := "no end" + head + `"event":"one","dag_id":"own","rows":[1]}` + "\n" +
		`{"level":"info","event":"printed"}` + "\n\x1e{not one}\n\x1ea" +
		head + `"event":"two","dag_id":"other","exception":[{"exc_type":"KeyError","exc_value":"k",` +
		`"frames":[{"filename":"a.py","lineno":2,"name":"f"}]}]}` + "\n\x1elast"
	want := "no end\n" + start + "one rows=[1]\n" + `{"level":"info","event":"printed"}` + "\n\x1e{not one}\n\x1ea\n" +
		start + "two dag_id=other\nTraceback (most recent call last):\n  File \"a.py\", line 2, in f\nKeyError: k\n\x1elast"
	for cut := range len(output) {
		var got strings.Builder
		log := Log{Lines: &got}
		_, _ = log.Write([]byte(output[:cut]))
		_, _ = log.Write([]byte(output[cut:]))
		log.Flush()
		if got.String() != want {
			t.Fatalf("cut at %d, got %q, want %q", cut, &got, want)
		}
	}
}

func TestARecordsFieldsAreMaskedByTheirNames(t *testing.T) {
	var got strings.Builder
	log := Log{Lines: &got, Unmarked: true}
	_, _ = log.Write([]byte(`{"level":"info","event":"in","password":"one","key":"k","config":{"access_token":"two","port":1}}` + "\n"))
	if want := `in password=*** key=k config={"access_token":"***","port":1}` + "\n"; !strings.HasSuffix(got.String(), want) {
		t.Errorf("got %q, want %q", &got, want)
	}
}

func TestWhichValuesOfMaskSecretAreHidden(t *testing.T) {
	var masker mask.Masker
	for _, message := range []string{
		`{"value": "plain-secret"}`, `{"value": ["listed-secret", {"token": "nested-secret", "region": "north-pole"}]}`,
		`{"value": "named-secret", "name": "db_password"}`, `{"value": "ordinary", "name": "colour"}`,
		`{"value": "{\"api_key\": \"extra-secret\"}"}`, `{"value": null}`, `{"value": ""}`,
	} {
		if _, err := SecretHandlers(nil, &masker)["MaskSecret"](t.Context(), []byte(message)); err != nil {
			t.Fatal(err)
		}
	}
	got := masker.String("plain-secret listed-secret nested-secret north-pole named-secret ordinary extra-secret")
	if got != "*** *** *** north-pole *** ordinary ***" {
		t.Errorf("got %s", got)
	}
}
