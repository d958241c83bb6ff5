package mask_test

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestEscapedFormsAreHidden(t *testing.T) {
	var m mask.Masker
	m.Add("p@ss w/\"ö'<\n", "", " ")
	for _, form := range []string{
		`p@ss w/"ö'<`,
		`p%40ss%20w/%22%C3%B6%27%3C`,   // urllib.parse.quote
		`p%40ss%20w%2F%22%C3%B6%27%3C`, // A connection's URI.
		`p%40ss+w%2F%22%C3%B6%27%3C`,   // A query.
		`p@ss w/\"\u00f6'<`,            // json.dumps
		`p@ss w/\"ö'\u003c`,            // json.Marshal
		`p@ss w/"ö'\''<`,               // set -x
		`p@ss w/"ö\'<`,                 // repr
	} {
		if got := m.String("a " + form + " b"); got != "a *** b" {
			t.Errorf("%s: got %s", form, got)
		}
	}
}

func TestWhatCountsAsASecret(t *testing.T) {
	var m mask.Masker
	m.AddConnection(protocol.Connection{Password: "hunter2", Extra: `{"region": "seoul", "X-Api-Key": "k-1", "auth": {"tokens": ["t-1", "t-2"]}}`})
	m.AddConnection(protocol.Connection{Extra: "not json"})
	m.AddVariable("DB_PASSWORD", "v-1")
	m.AddVariable("table", "orders")
	m.AddVariable("settings", `{"user": "ana", "secret": "v-2"}`)
	m.AddVariable("service_account", `{"id": "v-3"}`)
	m.Add("-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\n}")
	got := m.String("hunter2 seoul k-1 t-1 t-2 not json v-1 orders ana v-2 v-3 | MIIEvQIBADANBgkqhkiG9w0B }")
	if want := "*** seoul *** *** *** not json *** orders ana *** *** | *** }"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	var m mask.Masker
	m.Add("abcd", "cdef", "bc")
	if got := m.String("<abcdef>"); got != "<***>" {
		t.Errorf("got %s", got)
	}
}

func TestJSON(t *testing.T) {
	var m mask.Masker
	m.Add("hunter2", "4711")
	for in, want := range map[string]string{
		`{"z": 1.0, "a": [12345678901234567890, "x hunter\u0032 <"]}`: `{"z": 1.0, "a": [12345678901234567890, "x *** <"]}`,
		`{"password": {"a": ["b", 1, ""]}, "next": "c"}`:              `{"password": {"a": ["***", 1, ""]}, "next": "c"}`,
		`{"hunter2" : 4711, "n":47110, "l": ["token", "x", null]}`:    `{"***" : "***", "n":47110, "l": ["token", "x", null]}`,

		` "hunter2" `: ` "***" `,
		`{hunter2`:    `{***`,
	} {
		if got := string(m.JSON([]byte(in))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func write(t *testing.T, w io.Writer, text string) {
	t.Helper()
	if n, err := io.WriteString(w, text); err != nil || n != len(text) {
		t.Fatalf("wrote %d of %d bytes: %v", n, len(text), err)
	}
}

func TestWriterHoldsBackOnlyAPossibleSecret(t *testing.T) {
	var m mask.Masker
	var out strings.Builder
	w := m.Writer(&out)
	m.Add("hunter2")
	for _, step := range [][2]string{{"a hun", "a "}, {"ter2", "a ***"}, {" hunt", "a *** "}, {"s\n", "a *** hunts\n"}} {
		write(t, w, step[0])
		if out.String() != step[1] {
			t.Fatalf("after %q: got %q, want %q", step[0], out.String(), step[1])
		}
	}
}

func TestWriterAgreesWithStringWhereverTheStreamIsSplit(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		word := func(length int) (text string) {
			for range length {
				text += string(rune('a' + r.IntN(3)))
			}
			return text
		}
		var m mask.Masker
		m.Add(word(2+r.IntN(3)), word(3+r.IntN(4)))
		var in, out strings.Builder
		w := m.Writer(&out)
		for range 12 {
			write(t, io.MultiWriter(&in, w), word(r.IntN(6)))
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if want := m.String(in.String()); out.String() != want {
			t.Fatalf("seed %d: %s became %s, want %s", seed, in.String(), out.String(), want)
		}
	}
}
