package pyvalue

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// conversions has the classes whose data is not yet what a reader of JSON expects.
var conversions = map[string]func(data json.RawMessage) (plain json.RawMessage, ok bool){
	"builtins.dict":              objectOfPairs,
	"builtins.str":               textOfHex,
	"decimal.Decimal":            numberOfDigits,
	"datetime.datetime":          isoDatetime,
	"pendulum.datetime.DateTime": isoDatetime,
}

func objectOfPairs(data json.RawMessage) (json.RawMessage, bool) {
	var pairs [][]json.RawMessage
	if json.Unmarshal(data, &pairs) != nil {
		return nil, false
	}
	object := []byte{'{'}
	for _, pair := range pairs {
		if len(pair) != 2 || pair[0][0] != '"' {
			return nil, false
		}
		object = append(rawjson.AppendKey(object, rawjson.Unquote(pair[0])), pair[1]...)
	}
	return append(object, '}'), true
}

// textOfHex reads a text that is not UTF-8, such as the name of a file.
func textOfHex(data json.RawMessage) (json.RawMessage, bool) {
	text, err := hex.DecodeString(strings.Trim(string(data), `"`))
	return rawjson.AppendString(nil, strings.ToValidUTF8(string(text), "\uFFFD")), err == nil
}

var quotedNumber = regexp.MustCompile(`^"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?"$`)

func numberOfDigits(data json.RawMessage) (json.RawMessage, bool) {
	if !quotedNumber.Match(data) {
		return nil, false
	}
	return data[1 : len(data)-1], true
}

// isoDatetime writes a datetime as Python's isoformat does. Baram's runtime stores that, and Airflow 3 a timestamp and a zone.
func isoDatetime(data json.RawMessage) (json.RawMessage, bool) {
	var stored struct {
		ISO       string   `json:"iso"`
		Timestamp *float64 `json:"timestamp"`
		Zone      any      `json:"tz"`
	}
	if json.Unmarshal(data, &stored) != nil {
		return nil, false
	}
	if stored.Timestamp == nil {
		return rawjson.AppendString(nil, stored.ISO), stored.ISO != ""
	}
	seconds, fraction := math.Modf(*stored.Timestamp)
	moment := time.Unix(int64(seconds), int64(math.Round(fraction*1e6))*1000)
	layout := "2006-01-02T15:04:05"
	if moment.Nanosecond() != 0 {
		layout += ".000000"
	}
	if zone, isAware := stored.Zone.([]any); isAware && len(zone) > 0 { // Airflow takes a naive datetime as local time.
		moment, layout = moment.In(locationOf(zone[0])), layout+"-07:00"
	}
	return rawjson.AppendString(nil, moment.Format(layout)), true
}

// locationOf takes a zone's name or its offset in seconds. An unknown zone becomes UTC, which keeps the instant.
func locationOf(zone any) *time.Location {
	switch zone := zone.(type) {
	case float64:
		return time.FixedZone("", int(zone))
	case string:
		if location, err := time.LoadLocation(zone); err == nil {
			return location
		}
	}
	return time.UTC
}
