package python

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/taskcontext"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// escapeRequest asks for the commands or SQL that a Python operator is about to run to be made safe from a trigger's text.
type escapeRequest struct {
	Assignment protocol.Assignment `json:"assignment"`
	// OtherRuns lists the runs whose XComs the task has read.
	OtherRuns []escape.RunRef `json:"other_runs"`
	// Language says what Drafts are. Each is code by itself, except in "words" and the two kinds of arguments.
	Language       string  `json:"language"`
	ConnectionType string  `json:"connection_type"`
	Drafts         []draft `json:"drafts"`
	// Guessed tells that only its name suggests that the field is code.
	Guessed bool `json:"guessed"`
	// Env is what the language "environment" is about.
	Env map[string]string `json:"env"`
}

// draft is a text as Python has rendered or built it.
type draft struct {
	Pieces []escape.Piece `json:"pieces"`
	// Source is the template, if there was one. Built tells that the task made it.
	Source string `json:"source"`
	Built  bool   `json:"built"`
}

// namesTriggerRE finds the names through which a template reaches a trigger's text.
var namesTriggerRE = regexp.MustCompile(`params|conf|run_id|triggering_|inlet_events`)

// traced returns the draft as Go's engine renders it, if that gives the very text that Python did. That engine follows a
// value through any filter, whereas in Python's pieces a value can only be recognised.
func (d draft) traced(c *templates.Context) escape.Draft {
	own := escape.Draft{Pieces: d.Pieces}
	if !namesTriggerRE.MatchString(d.Source) {
		return own
	}
	traced, err := templates.NewDraft(d.Source, c)
	switch {
	case err != nil || traced.Text() != own.Text():
		return own
	case d.Built:
		return traced.AsBuilt()
	}
	return traced
}

// escapeDrafts returns the text to run for each of the request's drafts.
func escapeDrafts(ctx context.Context, source protocol.Source, d *dag.DAG, data json.RawMessage) ([]string, error) {
	var request escapeRequest
	if err := json.Unmarshal(data, &request); err != nil {
		return nil, err
	}
	return request.answer(ctx, source, d)
}

func (request escapeRequest) answer(ctx context.Context, source protocol.Source, d *dag.DAG) ([]string, error) {
	c, err := taskcontext.New(ctx, source, d, request.Assignment)
	if err != nil {
		return nil, err
	}
	c.OtherRuns = request.OtherRuns
	drafts := make([]escape.Draft, len(request.Drafts))
	for i, sent := range request.Drafts {
		drafts[i] = sent.traced(c)
	}

	escaping := c.ForEscaping()
	escapeOne := escape.Escape
	if request.Guessed {
		escapeOne = escape.Vet
	}
	escapeEach := func(mode escape.Mode) ([]string, error) {
		texts := make([]string, len(drafts))
		for i, d := range drafts {
			texts[i], err = escapeOne(d, mode, escaping)
			if err != nil {
				return nil, err
			}
		}
		return texts, nil
	}

	switch request.Language {
	case "shell":
		return escapeEach(escape.Shell)
	case "sql":
		return escapeEach(escape.DialectOf(request.ConnectionType))
	case "python":
		return escapeEach(escape.Python)
	case "words":
		return escape.Together(drafts, escape.Words, escaping)
	case "command", "arguments":
		return escape.Arguments(drafts, request.Language == "arguments", escaping)
	case "placeholders":
		return nil, escape.CheckPlaceholders(drafts, escaping)
	case "environment":
		return nil, escape.CheckEnvironment(request.Env, escaping)
	case "template":
		return nil, escape.CheckBuiltTemplates(drafts, escaping)
	}
	return nil, fmt.Errorf("%q is no language that can be escaped", request.Language)
}
