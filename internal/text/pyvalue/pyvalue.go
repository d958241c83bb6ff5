// Package pyvalue turns the values that Python tasks store into plain JSON. Both runtimes write what JSON lacks, such as a tuple
// or a dataclass, as an object of __classname__, __version__ and __data__.
package pyvalue

import (
	"bytes"
	"encoding/json"
	"strings"
)

const (
	classKey   = `"__classname__"`
	versionKey = `"__version__"`
	dataKey    = `"__data__"`
)

// Plain replaces each such object with what it stands for. The order of keys and the digits of numbers stay. The value must be
// valid JSON.
func Plain(value []byte) []byte {
	if !bytes.Contains(value, []byte(classKey)) {
		return value
	}
	r := rewriter{in: value, out: make([]byte, 0, len(value))}
	r.value()
	return r.out
}

// rewriter copies JSON in one pass, and rewrites each object once its members have been copied.
type rewriter struct{ in, out []byte }

// next passes over white space and separators, and returns the first byte of what follows.
func (r *rewriter) next() byte {
	r.in = bytes.TrimLeft(r.in, " \t\r\n,:")
	return r.in[0]
}

func (r *rewriter) copy(length int) {
	r.out = append(r.out, r.in[:length]...)
	r.in = r.in[length:]
}

func (r *rewriter) value() {
	switch r.next() {
	case '{':
		r.object()
	case '[':
		r.list()
	case '"':
		end := 1
		for ; r.in[end] != '"'; end++ {
			if r.in[end] == '\\' {
				end++
			}
		}
		r.copy(end + 1)
	default: // It is within a list or an object, since it cannot hold classKey itself.
		r.copy(bytes.IndexAny(r.in, " \t\r\n,]}"))
	}
}

func (r *rewriter) list() {
	r.copy(1)
	for count := 0; r.next() != ']'; count++ {
		if count > 0 {
			r.out = append(r.out, ',')
		}
		r.value()
	}
	r.copy(1)
}

func (r *rewriter) object() {
	start, count := len(r.out), 0
	var class, version, data []byte
	r.copy(1)
	for ; r.next() != '}'; count++ {
		if count > 0 {
			r.out = append(r.out, ',')
		}
		key := r.member()
		r.out = append(r.out, ':')
		value := r.member()
		switch string(key) {
		case classKey:
			class = value
		case versionKey:
			version = value
		case dataKey:
			data = value
		}
	}
	r.copy(1)
	if count == 3 && version != nil && data != nil && bytes.HasPrefix(class, []byte(`"`)) {
		r.out = append(r.out[:start], plainOf(strings.Trim(string(class), `"`), data)...)
	}
}

// member copies a key or a value, and returns the copy.
func (r *rewriter) member() []byte {
	start := len(r.out)
	r.value()
	return r.out[start:]
}

// plainOf returns the data itself for most classes, and for data that is not as its class writes it.
func plainOf(class string, data json.RawMessage) json.RawMessage {
	convert, isKnown := conversions[class]
	if !isKnown {
		return data
	}
	plain, ok := convert(data)
	if !ok {
		return data
	}
	return plain
}
