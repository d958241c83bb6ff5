// Package connuri reads and writes the two text forms of an Airflow connection: a URI and a JSON object.
// Its errors never quote the text, which holds a password.
package connuri

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Parse reads either form, as AIRFLOW_CONN_* variables may hold both.
func Parse(id, text string) (protocol.Connection, error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "{") {
		return parseJSON(id, text)
	}
	return parseURI(id, text)
}

// jsonForm has a port that may be a number or a string, and an extra that may be an object or a string.
type jsonForm struct {
	ID          string          `json:"conn_id,omitempty"`
	Type        string          `json:"conn_type,omitempty"`
	Description string          `json:"description,omitempty"`
	Host        string          `json:"host,omitempty"`
	Login       string          `json:"login,omitempty"`
	Password    string          `json:"password,omitempty"`
	Schema      string          `json:"schema,omitempty"`
	Port        json.RawMessage `json:"port,omitempty"`
	Extra       json.RawMessage `json:"extra,omitempty"`
	URI         string          `json:"uri,omitempty"`
}

func parseJSON(id, text string) (protocol.Connection, error) {
	if !json.Valid([]byte(text)) {
		return protocol.Connection{}, errors.New("the connection starts with { but is not valid JSON")
	}
	var form jsonForm
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&form); err != nil {
		return protocol.Connection{}, fmt.Errorf(
			"a connection has the strings conn_type, description, host, login, password and schema, a port and an extra: %w", err)
	}
	if form.URI != "" {
		if form.Type+form.Host+form.Login+form.Password+form.Schema+plain(form.Port)+plain(form.Extra) != "" {
			return protocol.Connection{}, errors.New("the connection has both a uri and other parts; put them all in the one or the other")
		}
		conn, err := parseURI(id, form.URI)
		conn.Description = form.Description
		return conn, err
	}
	port, err := parsePort(plain(form.Port))
	return protocol.Connection{
		ID: id, Type: normalType(form.Type), Description: form.Description, Host: form.Host, Port: port,
		Schema: form.Schema, Login: form.Login, Password: form.Password, Extra: plain(form.Extra),
	}, err
}

// plain returns the content of a JSON string, "" for null, and any other value as it is written.
func plain(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// JSON writes the JSON form, which has no id.
func JSON(conn protocol.Connection) string {
	form := jsonForm{
		Type: conn.Type, Description: conn.Description, Host: conn.Host,
		Login: conn.Login, Password: conn.Password, Schema: conn.Schema,
	}
	if conn.Port != 0 {
		form.Port = json.RawMessage(strconv.Itoa(conn.Port))
	}
	if isObject(conn.Extra) {
		form.Extra = json.RawMessage(conn.Extra)
	} else if conn.Extra != "" {
		form.Extra = json.RawMessage(marshal(conn.Extra))
	}
	return marshal(form)
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

func marshal(value any) string {
	encoded, _ := rawjson.Marshal(value) // Strings and checked JSON always encode.
	return string(encoded)
}

func normalType(name string) string {
	if name == "postgresql" {
		return "postgres"
	}
	return strings.ReplaceAll(name, "-", "_")
}

func parsePort(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, errors.New("the port is not a number from 0 to 65535")
	}
	return int(port), nil
}
