package resources

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
)

// An XCom holds a Python object that JSON lacks as {"__classname__", "__version__", "__data__"}, or in an older form as
// {"__type", "__var"}. A task that pulls the XCom builds the object again.

// objectKeys are those with which Airflow marks such an object.
var objectKeys = []string{"__classname__", "__version__", "__data__", "__id__", "__cache__", "__type", "__source", "__var"}

// CheckPlainValue refuses an XCom's value that a task could take for an object, also within a text that holds JSON.
func CheckPlainValue(value json.RawMessage) error {
	decoded, _ := server.DecodeJSON(value) // The body has been checked.
	if key := findObjectKey(decoded); key != "" {
		return server.RefuseBody("the value has the key %s, which marks a Python object in an XCom; rename it", key)
	}
	return nil
}

func findObjectKey(value any) string {
	var parts []any
	switch value := value.(type) {
	case string:
		if strings.ContainsAny(value, "{[") {
			inner, _ := server.DecodeJSON([]byte(value)) // What is not JSON has no keys.
			parts = []any{inner}
		}
	case []any:
		parts = value
	case map[string]any:
		for _, key := range objectKeys {
			if _, ok := value[key]; ok {
				return key
			}
		}
		parts = slices.Collect(maps.Values(value))
	}
	for _, part := range parts {
		if key := findObjectKey(part); key != "" {
			return key
		}
	}
	return ""
}

// DescribedXCom is XCom with a text in place of each object, as Airflow 3 deserializes one without loading its class. As there, a value
// that is a text which holds JSON is read first.
func (s *Service) DescribedXCom(ctx context.Context, ti record.TaskInstance, key string, stringify bool) (record.XCom, error) {
	xcom, err := s.XCom(ctx, ti, key, false)
	if err != nil {
		return xcom, err
	}
	value := []byte(xcom.Value)
	if value[0] == '"' {
		if inner := []byte(rawjson.Unquote(value)); json.Valid(inner) {
			value = bytes.TrimSpace(inner)
		}
	}
	value, err = describe(value, 0)
	xcom.Value = string(value)
	if err != nil || !stringify {
		return xcom, err
	}
	return stringified(xcom)
}

// deepestObject bounds the work of describe, which reads a value again at each level.
const deepestObject = 50

var errIndescribable = server.Refuse(http.StatusBadRequest, "the value is too large or too deep to describe; ask with deserialize=false")

// describe returns a JSON value with a text in place of each object.
func describe(value []byte, depth int) ([]byte, error) {
	hasObjects := bytes.Contains(value, []byte(`"__classname__"`)) || bytes.Contains(value, []byte(`"__var"`))
	switch {
	case !hasObjects || value[0] == '"':
		return value, nil
	case depth > deepestObject:
		return nil, errIndescribable
	case value[0] == '[':
		items, err := describeItems(value, depth)
		return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]")), err
	}
	members := maps.Collect(rawjson.Members(value))
	class, version, data := members["__classname__"], members["__version__"], members["__data__"]
	if members["__type"] != nil && members["__var"] != nil {
		class, version, data = members["__type"], []byte("0"), members["__var"]
		if string(class) == `"dict"` {
			return describe(data, depth+1)
		}
	}
	if class != nil && class[0] == '"' && version != nil {
		text, err := describeObject(rawjson.Unquote(class), string(version), data, depth)
		return rawjson.AppendString(nil, text), err
	}
	out := []byte("{")
	for key, member := range rawjson.Members(value) {
		described, err := describe(member, depth+1)
		if err != nil {
			return nil, err
		}
		out = append(rawjson.AppendKey(out, key), described...)
	}
	return append(out, '}'), nil
}

func describeItems(list []byte, depth int) (described [][]byte, err error) {
	var items []json.RawMessage
	if err := json.Unmarshal(list, &items); err != nil {
		return nil, err
	}
	for _, item := range items {
		one, err := describe(item, depth+1)
		if err != nil {
			return nil, err
		}
		described = append(described, one)
	}
	return described, nil
}

// fileModule is how Airflow begins the name of the module that it makes of a DAG's file.
var fileModule = regexp.MustCompile(`unusual_prefix_[0-9a-f]{40}_`)

func describeObject(class, version string, data []byte, depth int) (string, error) {
	if strings.HasPrefix(class, "airflow.") {
		return "", server.Refuse(http.StatusNotImplemented,
			"the value holds a %.200s, which Airflow would load, and Baram's server runs no Python; ask with deserialize=false", class)
	}
	content, err := describeData(data, depth)
	isCollection := slices.Contains([]string{"builtins.tuple", "builtins.set", "builtins.frozenset"}, class)
	if isCollection && bytes.HasPrefix(data, []byte("[")) {
		return "(" + content + ")", err
	}
	return fmt.Sprintf("%s@version=%s(%s)", fileModule.ReplaceAllString(class, ""), version, content), err
}

// describeData writes what stands between the parentheses of an object: a value, items, or fields with their names.
func describeData(data []byte, depth int) (string, error) {
	var parts []string
	switch {
	case data == nil || string(data) == "null":
		return "", nil
	case data[0] == '[':
		items, err := describeItems(data, depth)
		if err != nil {
			return "", err
		}
		for _, item := range items {
			text, err := pythonText(item)
			if err != nil {
				return "", err
			}
			parts = append(parts, text)
		}
		return strings.Join(parts, ","), nil
	case data[0] == '{':
		for name, field := range rawjson.Members(data) {
			text, err := describeField(field, depth)
			if err != nil {
				return "", err
			}
			parts = append(parts, name+"="+text)
		}
		return strings.Join(parts, ", "), nil
	}
	return pythonText(data)
}

func describeField(field []byte, depth int) (string, error) {
	if field[0] == '"' { // A text keeps its quotes here, as it does within a list.
		inList, err := pythonText(slices.Concat([]byte("["), field, []byte("]")))
		return strings.TrimSuffix(strings.TrimPrefix(inList, "["), "]"), err
	}
	described, err := describe(field, depth+1)
	if err != nil {
		return "", err
	}
	return pythonText(described)
}

func pythonText(value []byte) (string, error) {
	text, err := PythonStr.Print(value)
	if err != nil {
		return "", errIndescribable
	}
	return text, nil
}
