package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/taskcontext"
	"github.com/baram-dev/baram/internal/templates"
)

// exchange holds the arguments that the http operator and the http sensor share.
type exchange struct {
	ConnID   string       `json:"http_conn_id"`
	Endpoint string       `json:"endpoint"`
	Method   string       `json:"method"`
	Headers  textMap      `json:"headers"`
	Options  extra.Fields `json:"extra_options"`
	Check    string       `json:"response_check"`
	MaxSize  int          `json:"max_response_size"`
}

func httpCall(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		exchange
		Data     json.RawMessage `json:"data"`
		Log      bool            `json:"log_response"`
		Expected []int           `json:"expected_status"`
		Filter   string          `json:"response_filter"`
	}{exchange: exchange{Method: http.MethodPost}}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	response, ok, err := args.perform(ctx, l, args.Data)
	if err != nil {
		return nil, err
	}
	if args.Log {
		l.Logf("The response is: %s", response.Body)
	}
	if len(args.Expected) > 0 {
		ok = slices.Contains(args.Expected, response.StatusCode)
	}
	if !ok {
		return nil, l.statusError(response)
	}
	passed, err := args.passes(ctx, l, response)
	switch {
	case err != nil:
		return nil, err
	case !passed:
		return nil, fmt.Errorf("response_check is false for the response: %s", l.excerpt(string(response.Body), 300))
	case args.Filter == "":
		return encode(string(response.Body)), nil
	}
	return overResponse(ctx, l, response, "response_filter", args.Filter, templates.Evaluate)
}

// perform sends the request. ok tells whether the status counts as a success.
func (e exchange) perform(ctx context.Context, l *Launch, data json.RawMessage) (_ *templates.Response, ok bool, err error) {
	conn, err := l.connection(ctx, cmp.Or(e.ConnID, "http_default"))
	if err != nil {
		return nil, false, err
	}
	client, err := newHTTPClient(conn, e.Options, l.Secrets)
	if err != nil {
		return nil, false, err
	}
	request, err := e.request(ctx, client, data)
	if err != nil {
		return nil, false, err
	}
	limit := cmp.Or(e.MaxSize, l.Limits.XCom)
	l.Logf("Sending %s %s", request.Method, l.excerpt(request.URL.Redacted(), 2000))
	response, err := client.send(request, limit)
	if errors.Is(err, errLongResponse) {
		err = fmt.Errorf("the response is over the limit of %s: raise max_response_size, or download it with a command", sizeText(limit))
	}
	if err != nil {
		return nil, false, err
	}
	l.Logf("The server answered %d with %d bytes", response.StatusCode, len(response.Body))
	return response, response.StatusCode < http.StatusBadRequest || !client.options.checkResponse, nil
}

// request sends text as it is, and an object as a form, or as JSON if the Content-Type says so. A GET has it in its query.
func (e exchange) request(ctx context.Context, client *httpClient, data json.RawMessage) (*http.Request, error) {
	method := strings.ToUpper(e.Method)
	inQuery := method == http.MethodGet || method == http.MethodHead
	contentType := client.header.Get("Content-Type")
	for name, value := range e.Headers {
		if strings.EqualFold(name, "Content-Type") {
			contentType = value
		}
	}
	text := asText(data)
	asForm := !isNull(data) && !isString(data) && (inQuery || !strings.Contains(strings.ToLower(contentType), "json"))
	if asForm {
		var err error
		text, err = form(data)
		if err != nil {
			return nil, err
		}
	}
	if inQuery {
		request, err := client.request(ctx, method, e.Endpoint, e.Headers, "")
		if err == nil && text != "" {
			query := strings.ReplaceAll(requote(text), "#", "%23")
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+query, "&")
		}
		return request, err
	}
	request, err := client.request(ctx, method, e.Endpoint, e.Headers, text)
	if err == nil && asForm && contentType == "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return request, err
}

// form encodes an object as Python's requests does: a list repeats its name, null is left out, and true is True.
func form(data json.RawMessage) (string, error) {
	errShape := errors.New("a form or a query takes an object of plain values and lists: " +
		"to send JSON, set the header Content-Type to application/json")
	members, ok := taskcontext.Members(data)
	if !ok {
		return "", errShape
	}
	var pairs []string
	for _, m := range members {
		var values []json.RawMessage
		if json.Unmarshal(m.Value, &values) != nil {
			values = []json.RawMessage{m.Value}
		}
		for _, value := range values {
			text := asText(value)
			switch value[0] {
			case '{', '[':
				return "", errShape
			case 'n':
				continue
			case 't', 'f':
				text = strings.ToUpper(text[:1]) + text[1:]
			}
			pairs = append(pairs, url.QueryEscape(m.Name)+"="+url.QueryEscape(text))
		}
	}
	return strings.Join(pairs, "&"), nil
}

func (l *Launch) statusError(response *templates.Response) error {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	text := strings.TrimSuffix("the server answered "+status+": "+l.excerpt(string(response.Body), 300), ": ")
	return causedError{errors.New(text), dag.Cause{StatusCode: response.StatusCode}}
}

func (e exchange) passes(ctx context.Context, l *Launch, response *templates.Response) (bool, error) {
	if e.Check == "" {
		return true, nil
	}
	return overResponse(ctx, l, response, "response_check", e.Check, templates.Truth)
}

// overResponse evaluates a template that can read the response.
func overResponse[T any](
	ctx context.Context, l *Launch, response *templates.Response, name, source string, evaluate func(string, *templates.Context) (T, error),
) (value T, err error) {
	if !templates.IsTemplate(source) { // As plain text, an expression would be true whatever the response.
		return value, Fatal(fmt.Errorf("%s is not a template: put its expression between {{ and }}", name))
	}
	shared, err := l.Context(ctx)
	if err != nil {
		return value, err
	}
	c := *shared
	c.Response, c.MaxBytes = response, max(c.MaxBytes, l.Limits.XCom)
	value, err = evaluate(source, &c)
	if err != nil {
		err = fmt.Errorf("render %s: %w", name, err)
	}
	return value, err
}
