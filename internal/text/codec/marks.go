package codec

import (
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is the error of Strict.
var ErrNotUTF8 = encoding.ErrInvalidUTF8

// byMark drops a byte order mark and decodes as it says. Notepad writes such marks, and PowerShell's > writes UTF-16.
func byMark(unmarked transform.Transformer) transform.Transformer {
	return unicode.BOMOverride(unmarked)
}

// Decode reads content as its byte order mark says, and leaves content without one as it is.
func Decode(content []byte) []byte {
	text, _ := DecodeOr(content, transform.Nop) // The decoders of UTF-16 replace what they cannot read.
	return text
}

// DecodeString is Decode for a string.
func DecodeString(content string) string {
	text, _, _ := transform.String(byMark(transform.Nop), content) // As in Decode.
	return text
}

// NewReader is Decode for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, byMark(transform.Nop)) }

// DecodeOr reads content as its byte order mark says, and content without one with the decoder given.
func DecodeOr(content []byte, unmarked transform.Transformer) ([]byte, error) {
	text, _, err := transform.Bytes(byMark(unmarked), content)
	return text, err
}

// Strict is Decode, but refuses content that has no mark and is not UTF-8.
func Strict(content []byte) ([]byte, error) { return DecodeOr(content, encoding.UTF8Validator) }

// Lenient is Decode, but in content without a mark it gives U+FFFD for each byte that is not UTF-8.
func Lenient(content []byte) []byte {
	text, _ := DecodeOr(content, unicode.UTF8.NewDecoder()) // That decoder refuses nothing.
	return text
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnixLines ends every line with \n, as Python does when it reads a text file.
func UnixLines(text string) string { return lineEnds.Replace(text) }
