package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
)

// Media types, and bounds that every API keeps.
const (
	MediaJSON      = "application/json"
	MediaText      = "text/plain"
	MediaYAML      = "application/yaml"
	MediaForm      = "application/x-www-form-urlencoded"
	MediaMultipart = "multipart/form-data"

	// BodyRoom is the size of any JSON body apart from its one large value.
	BodyRoom = 256 << 10
	// MaxRepeats keeps a list parameter well below the databases' limits on bound values.
	MaxRepeats = 1000
)

// check holds a request to the contract of its operation. kin-openapi's own middleware is not used, because it encodes
// the body again, which reorders keys and rounds large integers.
func check(path *openapi3.PathItem, op *openapi3.Operation, bodyLimit int64) echo.MiddlewareFunc {
	params := slices.Concat(path.Parameters, op.Parameters)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if err := checkParams(c, params); err != nil {
				return err
			}
			if op.RequestBody != nil {
				if err := checkBody(c, op.RequestBody.Value, bodyLimit); err != nil {
					return err
				}
			}
			return next(c)
		}
	}
}

func checkParams(c echo.Context, params openapi3.Parameters) error {
	query, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return refuseAt([]string{"query"}, "the query cannot be read (%v); percent-encode its values", err)
	}
	var known []string
	for _, ref := range params {
		param := ref.Value
		var values []string
		switch param.In {
		case openapi3.ParameterInPath:
			values = []string{pathParam(c, param.Name)}
		case openapi3.ParameterInHeader:
			values = c.Request().Header.Values(param.Name)
		default:
			known, values = append(known, param.Name), query[param.Name]
		}
		if err := checkParam(param, values); err != nil {
			return refuseAt([]string{param.In, param.Name}, "parameter %s: %v", param.Name, err)
		}
		if param.Explode != nil && !*param.Explode && len(values) > 1 { // Clients both repeat and join update_mask.
			c.QueryParams().Set(param.Name, strings.Join(values, ","))
		}
	}
	for _, name := range sortedKeys(query) {
		if !slices.Contains(known, name) {
			return refuseAt([]string{"query", name}, "unknown query parameter %.64q; this operation takes %s",
				name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return nil
}

func checkParam(param *openapi3.Parameter, values []string) error {
	schema := param.Schema.Value
	switch {
	case len(values) == 0 && param.Required:
		return errors.New("it is required")
	case len(values) > MaxRepeats:
		return fmt.Errorf("give it at most %d times", MaxRepeats)
	case schema.Items != nil:
		schema = schema.Items.Value
	case len(values) > 1:
		return errors.New("give it only once")
	}
	for _, text := range values {
		var value any = text
		switch {
		case !utf8.ValidString(text):
			return errors.New("it is not UTF-8")
		case schema.Format == "date-time":
			return new(api.Time).Bind(text)
		case schema.Type.Is(openapi3.TypeBoolean):
			flag, err := strconv.ParseBool(text)
			if err != nil {
				return fmt.Errorf("%.64q is neither true nor false", text)
			}
			value = flag
		case schema.Type.Is(openapi3.TypeInteger), schema.Type.Is(openapi3.TypeNumber):
			if n, err := strconv.ParseFloat(text, 64); err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
				return fmt.Errorf("%.64q is not a number", text)
			}
			value = json.Number(text)
		}
		if err := checkValue(schema, value); err != nil {
			return err
		}
	}
	return nil
}

func checkBody(c echo.Context, spec *openapi3.RequestBody, limit int64) error {
	r := c.Request()
	if r.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	r.Body = http.MaxBytesReader(c.Response().Writer, r.Body, limit)
	sent := r.Header.Get("Content-Type")
	media, options, _ := mime.ParseMediaType(sent)
	if slices.Contains([]string{"application/x-yaml", "text/yaml", "text/x-yaml"}, media) {
		media = MediaYAML
	}
	content := spec.Content[media]
	if content != nil && media == MediaMultipart {
		if options["boundary"] == "" {
			return Refuse(http.StatusBadRequest, "the Content-Type has no boundary; let the client set it, as curl -F does")
		}
		return nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return fmt.Errorf("%w: %w", Refuse(http.StatusBadRequest, "the body was cut short; send the request again"), err)
	}
	wanted := strings.Join(sortedKeys(spec.Content), " or ")
	switch {
	case len(body) == 0 && spec.Required:
		return RefuseBody("the body is empty; send %s", wanted)
	case len(body) == 0:
		return nil
	case content == nil:
		return Refuse(http.StatusUnsupportedMediaType, "the Content-Type is %.64q; send %s", sent, wanted)
	}
	if media == MediaForm {
		r.Body = io.NopCloser(bytes.NewReader(body)) // The generated code reads a form itself.
		return checkForm(content.Schema.Value, string(body))
	}
	call := exchangeOf(r.Context())
	if call.operation.rawBody {
		call.body = body
		return nil
	}
	call.body = bytes.TrimPrefix(body, []byte("\ufeff"))
	value, err := DecodeJSON(call.body)
	if err != nil {
		return RefuseBody("the body is not valid JSON: %v", err)
	}
	if err := checkValue(content.Schema.Value, value); err != nil {
		return RefuseBody("in the body, %v", err)
	}
	object, _ := value.(map[string]any)
	call.keys = sortedKeys(object)
	return nil
}

// checkForm holds a form to a schema whose properties are strings.
func checkForm(schema *openapi3.Schema, body string) error {
	form, err := url.ParseQuery(body)
	if err != nil { // Its text may quote a part of a password.
		return RefuseBody("the form cannot be read; percent-encode its values")
	}
	object := map[string]any{}
	for name := range form {
		object[name] = form.Get(name)
	}
	if err := checkValue(schema, object); err != nil {
		return RefuseBody("in the form, %v", err)
	}
	return nil
}

// DecodeJSON decodes one value, keeps its numbers exact, and words its errors for a client.
func DecodeJSON(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%w, at byte %d", err, syntax.Offset)
		}
		return nil, errors.New("it ends too soon")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the first value")
	}
	return value, nil
}

// anyTime leaves times to checkStorable, whose message helps more than a regular expression does.
var anyTime = openapi3.WithStringFormatValidator("date-time", openapi3.NewCallbackValidator(func(string) error { return nil }))

// checkValue returns an error that never quotes a string of the body, which may be a secret.
func checkValue(schema *openapi3.Schema, value any) error {
	if err := checkStorable(schema, value); err != nil {
		return err
	}
	err := schema.VisitJSON(value, anyTime)
	if fault, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		reason := strings.NewReplacer("Value is not nullable", "the value may not be null", `,null]`, "]").Replace(fault.Reason)
		if path := fault.JSONPointer(); len(path) > 0 && fault.SchemaField != "required" {
			return fmt.Errorf("%.200s: %s", strings.Join(path, "."), reason)
		}
		return errors.New(reason)
	}
	return err
}

// checkStorable refuses what a database would refuse later, and what a schema has no good words for. It leaves
// free-form values alone, since they are stored as JSON text.
func checkStorable(schema *openapi3.Schema, value any) error {
	switch value := value.(type) {
	case string:
		if schema.Format == "date-time" {
			return new(api.Time).UnmarshalJSON(strconv.AppendQuoteToASCII(nil, value))
		}
		if schema.Type.Is(openapi3.TypeString) && strings.ContainsRune(value, 0) {
			return errors.New("text may not hold a NUL character")
		}
	case json.Number:
		bits := 32
		if schema.Format == "int64" {
			bits = 64
		}
		if _, err := strconv.ParseInt(string(value), 10, bits); err != nil && schema.Type.Is(openapi3.TypeInteger) {
			return fmt.Errorf("%.32s is not a whole number of at most %d bits", value, bits)
		}
	case []any:
		for i := 0; schema.Items != nil && i < len(value); i++ {
			if err := checkStorable(schema.Items.Value, value[i]); err != nil {
				return err
			}
		}
	case map[string]any:
		closed := schema.AdditionalProperties.Has != nil && !*schema.AdditionalProperties.Has
		for _, key := range sortedKeys(value) {
			property := cmp.Or(schema.Properties[key], schema.AdditionalProperties.Schema)
			if property == nil && closed {
				return fmt.Errorf("%.64q is unknown; the properties are %s", key, strings.Join(sortedKeys(schema.Properties), ", "))
			} else if property == nil {
				continue
			}
			if err := checkStorable(property.Value, value[key]); err != nil {
				return fmt.Errorf("%.64s: %w", key, err)
			}
		}
	}
	return nil
}
