package pyvalue

import (
	"encoding/json"
	"testing"
)

func tagged(class, data string) string {
	return `{"__classname__": "` + class + `", "__version__": 1, "__data__": ` + data + `}`
}

func zoned(timestamp, zone string) string {
	return tagged("datetime.datetime", `{"timestamp": `+timestamp+`, "tz": `+tagged("builtins.tuple", `[`+zone+`, "a.Zone", 1]`)+`}`)
}

var examples = map[string]string{
	`{"b": 1.10, "a": 9007199254740993}`:                                        `{"b": 1.10, "a": 9007199254740993}`,
	`"__classname__"`:                                                           `"__classname__"`,
	`{"__classname__": "x", "b": [{}, [], "\"]"]}`:                              `{"__classname__":"x","b":[{},[],"\"]"]}`,
	`{"__data__": [1e400, true], "__version__": 1, "__classname__": "a.Thing"}`: `[1e400,true]`,

	tagged("a.Order", `{"z": `+tagged("builtins.set", "[1]")+`, "a": null}`):         `{"z":[1],"a":null}`,
	`[` + tagged("decimal.Decimal", `"1.10"`) + `, 2]`:                               `[1.10,2]`,
	tagged("decimal.Decimal", `"NaN"`):                                               `"NaN"`,
	tagged("builtins.float", `"inf"`):                                                `"inf"`,
	tagged("builtins.str", `"61edb280"`):                                             "\"a\uFFFD\"",
	tagged("builtins.dict", `[["__classname__", "os.system"], ["n", 1]]`):            `{"__classname__":"os.system","n":1}`,
	tagged("builtins.dict", `[[]]`):                                                  `[[]]`,
	tagged("datetime.datetime", `{"iso": "2024-01-01T00:00:00+09:00", "tz": "ROK"}`): `"2024-01-01T00:00:00+09:00"`,
	tagged("datetime.datetime", `7`):                                                 `7`,

	zoned("1704067200.000001", `"Asia/Seoul"`): `"2024-01-01T09:00:00.000001+09:00"`,
	zoned("-0.5", "-3600"):                     `"1969-12-31T22:59:59.500000-01:00"`,
	zoned("0", `"UTC"`):                        `"1970-01-01T00:00:00+00:00"`,
}

func TestPlain(t *testing.T) {
	for stored, want := range examples {
		if got := string(Plain([]byte(stored))); got != want {
			t.Errorf("%s gives %s, want %s", stored, got, want)
		}
	}
}

func FuzzPlainIsJSON(f *testing.F) {
	for stored := range examples {
		f.Add([]byte(stored))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		if json.Valid(stored) && !json.Valid(Plain(stored)) {
			t.Errorf("%s gives %s", stored, Plain(stored))
		}
	})
}
