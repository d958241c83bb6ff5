package escape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// rewriting says when a piece that came from a trigger may be changed by escaping it.
//
// Text that was only recognised, inside something that a task made, may be the task's own text by chance, or because the
// trigger copied it. Escaping that would change the meaning of the author's code, so it stays as it is or is refused.
type rewriting int

const (
	notFromTrigger rewriting = iota
	always                   // It is the trigger's text as that was sent.
	ifNeeded                 // It stays as it is if it keeps to its place, since the DAG may have escaped it already.
	ifQuoted                 // The same, but outside quotes it is refused.
	never
)

// escaper escapes one command or statement, with the code that is nested in it.
type escaper struct {
	trigger func() (*triggerText, error)
	depth   int
	// guessed tells that only a field's name suggests that it is code. A trigger's text is then never changed.
	guessed bool

	// These are empty at first, and set for a second look at text that seemed to be the trigger's.
	code   DAGCode
	unread []string
}

const (
	maxHoles = 100_000
	// maxInterpreters is how many interpreters may read a text in turn. Each multiplies its escapes.
	maxInterpreters = 5
)

var tagRE = regexp.MustCompile(`(?s)\{\{.*?(\}\}|$)|\{%.*?(%\}|$)|\{#.*?(#\}|$)`)

func newEscaper(ctx *Context, mode Mode, drafts ...Draft) *escaper {
	runs := slices.Clone(ctx.OtherRuns)
	for _, d := range drafts {
		runs = append(runs, d.otherRuns...)
	}
	// Each instance of a large mapping would search the runs' XComs, so that is left out where escaping could change
	// nothing: for values that are one plain word, and for a command that has no quotes or other syntax.
	pieces := slices.Concat(groupsOf(drafts)...)
	isPassedOn := func(p Piece) bool { return p.isPassedOn() && !isInert(p.Text) }
	hasSyntax := mode != Shell || strings.ContainsAny(joined(pieces), special)
	followsRelays := hasSyntax && slices.ContainsFunc(pieces, isPassedOn)
	// An answer reaches a draft only by way of an XCom or a task's code. An environment is checked with no drafts, and may hold anything.
	mayHoldAnswer := func(p Piece) bool { return p.isPassedOn() || p.quoted != nil }
	needsAnswers := ctx.Answers != nil && (len(drafts) == 0 || len(runs) > 0 || slices.ContainsFunc(pieces, mayHoldAnswer))
	e := &escaper{}
	load := func() (_ *triggerText, err error) {
		var answers []Answer
		if needsAnswers {
			answers, err = ctx.Answers()
			if err != nil {
				return nil, fmt.Errorf("read the answers to the run's questions: %w", err)
			}
		}
		if !followsRelays {
			return loadTriggerText(ctx, answers, runs, e.unread)
		}
		all, err := withRelayed(ctx.Source, runs)
		if err != nil {
			return nil, err
		}
		return loadTriggerText(ctx, answers, all, e.unread)
	}
	e.trigger = sync.OnceValues(load)
	return e
}

// escapeDrafts calls escape, which returns a text for each draft. If that refuses or changes text that was only
// recognised, it calls it again with the DAG's code at hand, which may show that the text is not the trigger's.
// Few tasks get that far, so few pay for reading the code.
func escapeDrafts(ctx *Context, mode Mode, drafts []Draft, t *jinja.Template, escape func(*escaper) ([]string, error)) ([]string, error) {
	e := newEscaper(ctx, mode, drafts...)
	texts, err := escape(e)
	pieces := slices.Concat(groupsOf(drafts)...)
	isUnchanged := err == nil && strings.Join(texts, "") == joined(pieces)
	if isUnchanged || ctx.DAGCode == nil || !slices.ContainsFunc(pieces, Piece.isPassedOn) {
		return texts, e.explain(err, t)
	}
	code, err := ctx.DAGCode()
	if err != nil {
		return nil, fmt.Errorf("read the DAG's files: %w", err)
	}
	e = newEscaper(ctx, mode, drafts...)
	e.code, e.unread = code, ctx.unreadKeys(code)
	texts, err = escape(e)
	return texts, e.explain(err, t)
}

// escape reads the groups of pieces as one script, and returns the finished text of each group.
func (e *escaper) escape(groups [][]Piece, mode Mode) ([]string, error) {
	groups, err := e.recognise(groups, mode)
	if err != nil {
		return nil, err
	}
	if mode == OtherSQL {
		return e.escapeForAnySQL(groups)
	}
	sc := newScript(slices.Concat(groups...))
	if len(sc.holes) > 0 {
		if err := e.fill(sc, mode); err != nil {
			return nil, err
		}
	}
	if (mode == Shell || mode == Words) && !e.guessed {
		if err := e.checkCommandNames(sc, sc.sketch, sc.passedOn, 0); err != nil {
			return nil, err
		}
	}
	texts, holes := make([]string, len(groups)), sc.holes
	for i, group := range groups {
		var text strings.Builder
		for _, piece := range group {
			if piece.isHole() {
				h := holes[0]
				holes = holes[1:]
				switch {
				case !e.guessed || h.quoted != nil:
					piece.Text = h.written
				case strings.TrimSpace(h.written) != strings.TrimSpace(h.Text):
					return nil, h.refuse("where it would have to be escaped", "limit it to plain words")
				}
			}
			text.WriteString(piece.Text)
		}
		texts[i] = text.String()
	}
	return texts, nil
}

func (e *escaper) fill(sc *script, mode Mode) error {
	if len(sc.holes) > maxHoles {
		return sc.holes[maxHoles].refuse(fmt.Sprintf("among more than %d others", maxHoles), "pass them as one value or in a file")
	}
	if e.depth >= maxInterpreters {
		return sc.holes[0].refuse(fmt.Sprintf("where more than %d interpreters read it in turn", maxInterpreters), viaEnv)
	}
	for _, h := range sc.holes {
		if strings.Contains(h.value, "\x00") {
			return h.refuse("anywhere, as it holds a NUL character", "remove the character")
		}
	}
	switch mode {
	case Shell, Words:
		return e.shell(sc, mode)
	case Python, otherCode:
		return sc.program(mode)
	}
	return e.sql(sc, mode)
}

// escapeForAnySQL serves a dialect that is not known. Where the three known ones agree, so does the standard.
func (e *escaper) escapeForAnySQL(groups [][]Piece) ([]string, error) {
	var agreed []string
	for _, mode := range []Mode{PostgreSQL, MySQL, SQLite} {
		texts, err := e.escape(groups, mode)
		if err != nil {
			return nil, err
		}
		if agreed != nil && !slices.Equal(texts, agreed) {
			holes := newScript(slices.Concat(groups...)).holes
			first := max(0, slices.IndexFunc(holes, func(h *hole) bool { return strings.ContainsAny(h.value, "\\'\"`") }))
			return nil, holes[first].refuse("in a dialect of SQL whose rules for quotes and backslashes are not known", viaParameters)
		}
		agreed = texts
	}
	return agreed, nil
}

// recognise returns the groups with every piece decided: it is the author's, or has its rewriting.
func (e *escaper) recognise(groups [][]Piece, mode Mode) ([][]Piece, error) {
	decided := make([][]Piece, len(groups))
	for i, group := range groups {
		for _, piece := range group {
			pieces, err := e.decide(piece, mode)
			if err != nil {
				return nil, err
			}
			for _, p := range pieces {
				if e.guessed && p.rewrite != notFromTrigger && p.quoted == nil {
					p.rewrite = never
				}
				decided[i] = append(decided[i], p)
			}
		}
	}
	return decided, nil
}

func (e *escaper) decide(piece Piece, mode Mode) ([]Piece, error) {
	if piece.Origin == Author || piece.rewrite != notFromTrigger {
		return []Piece{piece}, nil
	}
	trigger, err := e.trigger()
	if err != nil {
		return nil, err
	}
	switch {
	case piece.Origin == marked:
		piece.rewrite = always
		if piece.quoted == nil && strings.ContainsAny(piece.Text, `'"\`) && !trigger.sent[piece.Text] {
			piece.rewrite = ifNeeded
		}
	case piece.quoted != nil:
		for _, item := range piece.quoted {
			if label := trigger.labelOf(item.text); label != "" {
				piece.rewrite, piece.label = always, label
			}
		}
	case trigger.whole(piece.Text) != "":
		piece.rewrite, piece.label = ifNeeded, trigger.whole(piece.Text)
		if piece.Origin == Built {
			piece.rewrite = never
		}
	default:
		return cutAt(piece, trigger.find(piece.Text, mode)), nil
	}
	return []Piece{piece}, nil
}

// cutAt makes a piece of each stretch of a trigger's text, and gives the rest to the author.
func cutAt(piece Piece, stretches []stretch) []Piece {
	var pieces []Piece
	var rest strings.Builder
	at := 0
	for _, s := range stretches {
		rest.WriteString(piece.Text[at:s.start])
		pieces = append(pieces,
			Piece{Text: piece.Text[at:s.start], Origin: Author, cutFrom: piece.Origin, offset: piece.offset},
			Piece{Text: piece.Text[s.start:s.end], Origin: piece.Origin, offset: piece.offset, label: s.label})
		at = s.end
	}
	rest.WriteString(piece.Text[at:])

	rewrite := never
	if piece.Origin == Printed && rest.Len() == 0 {
		rewrite = ifNeeded
	} else if piece.Origin == Printed && !strings.ContainsAny(rest.String(), "'\"`\\") {
		rewrite = ifQuoted
	}
	for i := 1; i < len(pieces); i += 2 {
		pieces[i].rewrite = rewrite
	}
	return append(pieces, Piece{Text: piece.Text[at:], Origin: Author, cutFrom: piece.Origin, offset: piece.offset})
}

// nest escapes the holes in a text that a second interpreter reads, by changing their values. The text is as that
// interpreter gets it, with stand-ins. A hole that gets there by way of a variable may have other uses, and is not changed.
func (e *escaper) nest(sc *script, text string, mode Mode, byVariable map[int]bool) error {
	var groups [][]Piece
	var targets []*string // Where the finished text of each group goes.
	add := func(target *string, pieces ...Piece) {
		groups, targets = append(groups, pieces), append(targets, target)
	}
	var holes []*hole
	for i, between := range sc.split(text) {
		add(new(string), Piece{Text: between, Origin: Author})
		if i < 0 {
			break
		}
		h := sc.holes[i]
		inner := h.Piece
		inner.Text, inner.quoted = h.value, nil
		switch {
		case h.rewrite == notFromTrigger:
			add(new(string), inner)
		case byVariable[i]:
			inner.rewrite = never
			add(new(string), inner)
		case h.quoted == nil:
			add(&h.value, inner)
			holes = append(holes, h)
		default:
			// The filter has quoted for the first interpreter. The second sees what the filter was given.
			h.quoted = slices.Clone(h.quoted)
			for j, item := range h.quoted {
				if j > 0 {
					add(new(string), Piece{Text: " ", Origin: Author})
				}
				add(&h.quoted[j].text, e.asOneWord(item)...)
			}
			holes = append(holes, h)
		}
	}
	before := make([]string, len(holes))
	for i, h := range holes {
		before[i] = h.value
	}

	deeper := escaper{trigger: e.trigger, depth: e.depth + 1, guessed: e.guessed, code: e.code}
	texts, err := deeper.escape(groups, mode)
	if err != nil {
		return err
	}
	for i, target := range targets {
		*target = texts[i]
	}
	for i, h := range holes {
		if h.quoted != nil {
			h.value = h.quoted.words()
		}
		h.stays = h.stays && h.value == before[i]
	}
	return nil
}

// asOneWord returns the pieces of what the quote filter was given. If that is a trigger's value and nothing else, it is
// to stay one word for the second interpreter too.
func (e *escaper) asOneWord(item quotedItem) []Piece {
	if len(item.pieces) != 1 || item.pieces[0].quoted != nil {
		return item.pieces
	}
	piece := item.pieces[0]
	trigger, _ := e.trigger() // It has been loaded, or this item would not be known as a trigger's.
	if piece.Origin == marked || trigger.whole(piece.Text) != "" {
		piece.quoted = quotation{item}
	}
	return []Piece{piece}
}
