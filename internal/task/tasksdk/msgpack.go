package tasksdk

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Messages are handled as JSON, which is how Baram stores every value. The library's own conversions would lose the order
// of keys, or write the float 1.0 as the integer 1.

// deepest is the nesting that encoding/json reads.
const deepest = 10000

// appendJSON appends the first value of packed as JSON, and returns what follows it.
func appendJSON(out, packed []byte, depth int) (converted, rest []byte, err error) {
	if depth > deepest {
		return nil, nil, errors.New("the value is nested too deeply")
	}
	switch kind := msgp.NextType(packed); kind {
	case msgp.MapType:
		return appendObject(out, packed, depth)
	case msgp.ArrayType:
		return appendList(out, packed, depth)
	case msgp.StrType:
		text, rest, err := msgp.ReadStringBytes(packed)
		return rawjson.AppendString(out, text), rest, err
	case msgp.Float32Type, msgp.Float64Type:
		number, rest, err := msgp.ReadFloat64Bytes(packed)
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, nil, fmt.Errorf("JSON cannot hold the number %v", number)
		}
		return appendFloat(out, number), rest, err
	case msgp.TimeType, msgp.ExtensionType:
		moment, rest, err := msgp.ReadTimeBytes(packed)
		return rawjson.AppendString(out, moment.UTC().Format(time.RFC3339Nano)), rest, err
	case msgp.NilType, msgp.BoolType, msgp.IntType, msgp.UintType:
		value, rest, err := msgp.ReadIntfBytes(packed)
		if value == nil {
			value = "null"
		}
		return fmt.Append(out, value), rest, err
	default:
		return nil, nil, fmt.Errorf("JSON cannot hold a value of the type %s", kind)
	}
}

func appendList(out, packed []byte, depth int) (converted, rest []byte, err error) {
	count, rest, err := msgp.ReadArrayHeaderBytes(packed)
	out = append(out, '[')
	for ; count > 0 && err == nil; count-- {
		out, rest, err = appendJSON(rawjson.AppendComma(out), rest, depth+1)
	}
	return append(out, ']'), rest, err
}

func appendObject(out, packed []byte, depth int) (converted, rest []byte, err error) {
	count, rest, err := msgp.ReadMapHeaderBytes(packed)
	out = append(out, '{')
	for ; count > 0 && err == nil; count-- {
		var key []byte
		key, rest, err = appendJSON(nil, rest, depth+1)
		if err != nil {
			break
		}
		if key[0] != '"' { // As Python writes a key that is a number.
			key = rawjson.AppendString(nil, string(key))
		}
		out = append(append(rawjson.AppendComma(out), key...), ':')
		out, rest, err = appendJSON(out, rest, depth+1)
	}
	return append(out, '}'), rest, err
}

// appendFloat writes a number as Python does, so that it is read as a float again.
func appendFloat(out []byte, number float64) []byte {
	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(out, number, 'e', -1, 64)
	}
	out = strconv.AppendFloat(out, number, 'f', -1, 64)
	if number == math.Trunc(number) {
		out = append(out, ".0"...)
	}
	return out
}

// appendPacked appends a JSON text as msgpack.
func appendPacked(out, text []byte) ([]byte, error) {
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	return appendTokens(out, tokens)
}

// The first bytes of a list and of a map whose length follows in four bytes.
const (
	longList = 0xdd
	longMap  = 0xdf
)

func appendTokens(out []byte, tokens *json.Decoder) ([]byte, error) {
	token, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Number:
		return appendNumber(out, token)
	case json.Delim:
		header, count := len(out), uint32(0)
		out = append(out, longList, 0, 0, 0, 0)
		for ; tokens.More(); count++ {
			out, err = appendTokens(out, tokens)
			if err != nil {
				return nil, err
			}
		}
		if token == '{' {
			out[header], count = longMap, count/2
		}
		binary.BigEndian.PutUint32(out[header+1:], count)
		_, err = tokens.Token()
		return out, err
	default:
		return msgp.AppendIntf(out, token)
	}
}

func appendNumber(out []byte, number json.Number) ([]byte, error) {
	if bytes.ContainsAny([]byte(number), ".eE") {
		value, err := number.Float64()
		return msgp.AppendFloat64(out, value), err
	}
	signed, err := number.Int64()
	if err == nil {
		return msgp.AppendInt64(out, signed), nil
	}
	unsigned, err := strconv.ParseUint(string(number), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("the number %.40s has more than the 64 bits that Airflow's task SDK can be sent: pass it as text", number)
	}
	return msgp.AppendUint64(out, unsigned), nil
}
