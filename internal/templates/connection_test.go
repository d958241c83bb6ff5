package templates

import (
	"testing"

	"github.com/baram-dev/baram/internal/templates/escape"
)

func TestGetURIWritesWhatAirflowDoes(t *testing.T) {
	for want, conn := range map[string]*Connection{
		"google-cloud://ana:p%20%40ss@h:1/db?a=b+c": {
			Type: "google_cloud", Login: "ana", Password: "p @ss", Host: "h", Port: 1, Schema: "db", Extra: `{"a": "b c"}`,
		},
		"http://https://h/?__extra__=%7B%22n%22%3A+1%7D": {Type: "http", Host: "https://h", Extra: `{"n": 1}`},
		"redis://@:6379": {Type: "redis", Port: 6379},
		"//h":            {Host: "h"},
	} {
		ctx := &Context{Source: &memory{connections: map[string]*Connection{"c": conn}}}
		got, err := Render("{{ conn.c.get_uri() }}", escape.Text, ctx)
		if err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
