package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"mime"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/taskcontext"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/models/record"
)

// eventName is what a target's templates call the standard body.
const eventName = "event"

// Slack reads mentions and links only between angle brackets.
var escapeSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// compose returns the body of a request, and adds the target's headers to the destination's.
func (o *Outbox) compose(ctx context.Context, d record.Delivery, target dag.Target, to destination) ([]byte, error) {
	approval, err := o.approvalOf(ctx, d)
	if err != nil {
		return nil, err
	}
	standard, err := o.eventJSON(d, approval)
	if err != nil {
		return nil, err
	}
	r := o.newRenderer(ctx, d, standard)
	for name, source := range target.Headers {
		parts, err := r.render("header "+name, source)
		if err != nil {
			return nil, err
		}
		value := join(parts, nil)
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, finalError{fmt.Errorf("header %s would hold a line break or a control character; put such text in the body", name)}
		}
		to.header.Set(name, value)
	}
	var parts []jinja.Part
	if target.Body != "" {
		parts, err = r.render("body", target.Body)
		if err != nil {
			return nil, err
		}
	}
	// Credentials belong in headers. A body is shown to people, so it is masked as a log is.
	unmasked := join(parts, nil)
	for i := range parts {
		parts[i].Text = r.masker.String(parts[i].Text)
	}
	field := maskedCredential(target.Body, unmasked, join(parts, nil))
	if field != "" && !to.slack {
		return nil, finalError{fmt.Errorf("the body's field %.64s would be sent as %s, because secrets are masked in a body; "+
			"put the credential in a header or in the connection's URL, or send it from a task", field, mask.Hidden)}
	}

	contentType := to.header.Get("Content-Type")
	if contentType == "" {
		contentType = "application/json"
		if target.Body != "" && !to.slack && !isJSON(parts) {
			contentType = "text/plain; charset=utf-8"
		}
		to.header.Set("Content-Type", contentType)
	}
	switch {
	case target.Body == "" && to.slack:
		return slackMessage(o.slackText(d, approval))
	case target.Body == "":
		return standard, nil
	case to.slack:
		return slackMessage(join(parts, escapeSlack))
	default:
		return encode(parts, contentType)
	}
}

// maskedField matches a field of JSON or of a form whose whole value is the mask.
var maskedField = regexp.MustCompile(`"([\w-]+)"\s*:\s*"\*\*\*"|(?:^|&)([\w-]+)=\*\*\*(?:&|$)`)

// maskedCredential returns a field that the author of a template wrote for a credential and that masking has replaced,
// or else an empty string. A receiver may answer 2xx to such a request and still drop it.
func maskedCredential(source, unmasked, masked string) string {
	for _, match := range maskedField.FindAllStringSubmatch(masked, -1) {
		name := match[1] + match[2]
		isCredential := mask.Sensitive(name) || strings.HasSuffix(strings.ToLower(name), "key")
		isWritten := strings.Contains(source, `"`+name+`"`) || strings.Contains(source, name+"=")
		if isCredential && isWritten && !strings.Contains(unmasked, match[0]) {
			return name
		}
	}
	return ""
}

// isJSON reports whether a body was written as a JSON object or array. One that opens an object counts even if it is
// broken, so that the mistake is reported and not sent as plain text.
func isJSON(parts []jinja.Part) bool {
	text := strings.TrimSpace(join(parts, nil))
	if strings.HasPrefix(text, "[") {
		_, err := joinJSON(parts)
		return err == nil
	}
	return strings.HasPrefix(text, "{")
}

// encode joins a rendered body. What a trigger or an error message wrote stays text in the body's format.
func encode(parts []jinja.Part, contentType string) ([]byte, error) {
	switch media, _, _ := mime.ParseMediaType(contentType); {
	case strings.HasSuffix(media, "json"):
		return joinJSON(parts)
	case strings.HasSuffix(media, "html"), strings.HasSuffix(media, "xml"):
		return []byte(join(parts, html.EscapeString)), nil
	case media == "application/x-www-form-urlencoded":
		return []byte(join(parts, url.QueryEscape)), nil
	default:
		return []byte(join(parts, nil)), nil
	}
}

func join(parts []jinja.Part, escape func(string) string) string {
	var text strings.Builder
	for _, part := range parts {
		if part.Marked && escape != nil {
			part.Text = escape(part.Text)
		}
		text.WriteString(part.Text)
	}
	return text.String()
}

// joinJSON escapes a marked part that stands inside a string. Outside one, the part becomes exactly one value.
func joinJSON(parts []jinja.Part) ([]byte, error) {
	var body []byte
	inString, escaped := false, false
	for _, part := range parts {
		text := []byte(part.Text)
		if part.Marked && (inString || !json.Valid(text)) {
			if escaped {
				return nil, finalError{errors.New("body: a backslash stands before a value; remove it or double it")}
			}
			text, _ = json.Marshal(part.Text)
			if inString { // A string always encodes.
				text = text[1 : len(text)-1]
			}
		}
		for _, c := range text {
			inString = inString != (c == '"' && !escaped)
			escaped = inString && c == '\\' && !escaped
		}
		body = append(body, text...)
	}
	if !json.Valid(body) {
		return nil, finalError{
			errors.New("the body is not valid JSON once rendered; pass values through | tojson, or set a Content-Type header"),
		}
	}
	return body, nil
}

func slackMessage(text string) ([]byte, error) { return json.Marshal(map[string]string{"text": text}) }

func (o *Outbox) slackText(d record.Delivery, approval *approvalData) string {
	text := "*" + escapeSlack(headline(d)) + "*\nRun: " + escapeSlack(d.RunID)
	if approval != nil {
		return text + approval.slackLines()
	}
	if d.Late != nil {
		text += "\n" + escapeSlack(describeDeadline(d))
	}
	if d.SubjectError != "" {
		text += "\n```" + escapeSlack(d.SubjectError) + "```"
	}
	if link := o.logURL(d); link != "" {
		text += "\n<" + escapeSlack(link) + "|Log>"
	}
	return text
}

// renderer renders the templates of one try. It reads the run only if one of them is more than plain text.
type renderer struct {
	masker  *mask.Masker
	context func() (*templates.Context, error)
}

func (o *Outbox) newRenderer(ctx context.Context, d record.Delivery, standard []byte) renderer {
	masker := &mask.Masker{}
	return renderer{masker, sync.OnceValues(func() (*templates.Context, error) {
		assignment, err := o.assignment(ctx, d)
		if err != nil {
			return nil, err
		}
		document, err := o.cfg.Store.Document(ctx, assignment.Document)
		if err != nil {
			return nil, err
		}
		c, err := taskcontext.New(ctx, taskcontext.Masking(o.cfg.Source, masker), document, assignment)
		if err != nil {
			return nil, err
		}
		c.LogURL, c.Extra, c.Marked = o.logURL(d), map[string]json.RawMessage{eventName: standard}, []string{eventName}
		return c, nil
	})}
}

// render's failures are not final: a lookup may have failed, or a variable may be missing that someone can still set.
func (r renderer) render(field, source string) ([]jinja.Part, error) {
	if !templates.IsTemplate(source) {
		return []jinja.Part{{Text: source}}, nil
	}
	c, err := r.context()
	if err != nil {
		return nil, err
	}
	parts, err := templates.RenderParts(source, c)
	if err != nil {
		return nil, fmt.Errorf("render the %s: %s", field, r.masker.String(err.Error()))
	}
	return parts, nil
}
