// Package codec is where bytes become UTF-8 text. A file that a person wrote is read as its byte order mark says. A
// command's output is read as Airflow does: with the codec that Python knows by a name, and with each byte that is no
// part of a character written as \xNN.
package codec

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var punctuation = regexp.MustCompile(`[^a-z0-9]+`)

// spellings turn Python's names, without their punctuation, into those of the IANA's register or the web's.
var spellings = []struct {
	python   *regexp.Regexp
	standard string
}{
	{regexp.MustCompile(`^(u8|utf|utf8|cp65001)$`), "utf-8"},
	{regexp.MustCompile(`^utf(16.*)$`), "utf-$1"},
	{regexp.MustCompile(`^(ascii|usascii|646)$`), "us-ascii"},
	{regexp.MustCompile(`^(latin|8859|iso8859)$`), "latin1"},
	{regexp.MustCompile(`^(latin|l)(\d)$`), "l$2"},
	{regexp.MustCompile(`^iso8859(\d+)$`), "iso-8859-$1"},
	{regexp.MustCompile(`^(cp|windows)?(125\d|874)$`), "windows-$2"},
	{regexp.MustCompile(`^(cp|ms)?932$|^mskanji$`), "windows-31j"},
	{regexp.MustCompile(`^(cp|ms)?936$|^gb2312$|^euccn$`), "gbk"},
	{regexp.MustCompile(`^(cp|ms)?949$|^uhc$|^euckr$`), "euc-kr"},
	{regexp.MustCompile(`^(shiftjis|sjis|csshiftjis)$`), "shift_jis"},
	{regexp.MustCompile(`^(eucjp|ujis)$`), "euc-jp"},
	{regexp.MustCompile(`^(cp|ms)?950$`), "big5"},
	{regexp.MustCompile(`^iso2022jp$`), "iso-2022-jp"},
	{regexp.MustCompile(`^koi8([ru])$`), "koi8-$1"},
	{regexp.MustCompile(`^big5hkscs$`), "big5"},
	{regexp.MustCompile(`^macroman$`), "macintosh"},
	{regexp.MustCompile(`^maccyrillic$`), "x-mac-cyrillic"},
}

// toJIS undoes the six places where Go's tables follow Microsoft, and Python's follow the Japanese standard.
var toJIS = strings.NewReplacer("～", "〜", "∥", "‖", "－", "−", "￠", "¢", "￡", "£", "￢", "¬")

// NewDecoder returns a transformer to UTF-8 from the encoding of that name.
func NewDecoder(name string) (transform.Transformer, error) {
	bare := punctuation.ReplaceAllString(strings.ToLower(name), "")
	standard := punctuation.ReplaceAllString(strings.ToLower(name), "-")
	for _, spelling := range spellings {
		if spelling.python.MatchString(bare) {
			standard = spelling.python.ReplaceAllString(bare, spelling.standard)
			break
		}
	}
	switch standard {
	case "utf-8":
		return escapingUTF8{}, nil
	case "utf-8-sig":
		return transform.Chain(escapingUTF8{}, unicode.UTF8BOM.NewDecoder()), nil
	case "utf-16": // Python takes the machine's byte order where no mark gives one.
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder(), nil
	}
	found := lookUp(standard)
	if found == nil {
		return nil, fmt.Errorf("%q is unknown: use a name such as utf-8, latin-1 or cp949", name)
	}
	followsJIS := standard == "shift_jis" || standard == "euc-jp" || standard == "iso-2022-jp"
	hasControls := strings.HasPrefix(standard, "iso-8859-") || strings.HasPrefix(bare, "l")
	return escaping{Transformer: found.NewDecoder(), followsJIS: followsJIS, hasControls: hasControls}, nil
}

// lookUp prefers the IANA's meaning of a name, since the web takes latin1 and ascii for windows-1252.
func lookUp(name string) encoding.Encoding {
	found, _ := ianaindex.IANA.Encoding(name)
	if found == nil {
		found, _ = htmlindex.Get(name)
	}
	if found == encoding.Replacement {
		return nil
	}
	return found
}

// Escape returns text with each byte that is not UTF-8 written as \xNN.
func Escape(text string) string {
	escaped, _, _ := transform.String(escapingUTF8{}, text)
	return escaped
}

func escapeBytes(bytes []byte) (text string) {
	for _, b := range bytes {
		text += fmt.Sprintf(`\x%02x`, b)
	}
	return text
}

type escapingUTF8 struct{ transform.NopResetter }

func (escapingUTF8) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for {
		n, _, err := encoding.UTF8Validator.Transform(dst[written:], src[read:], atEOF)
		written, read = written+n, read+n
		if !errors.Is(err, encoding.ErrInvalidUTF8) {
			return written, read, err
		}
		text := escapeBytes(src[read : read+1])
		if len(text) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], text)
		read++
	}
}

// escaping wraps a decoder that gives U+FFFD for what it cannot read.
type escaping struct {
	transform.Transformer
	followsJIS bool
	// hasControls is set for ISO 8859, whose control characters from 0x80 to 0x9f Go's tables leave out.
	hasControls bool
}

// longestStep is the most that one step of escaping writes: eight bytes, each as \xNN.
const longestStep = 32

func (e escaping) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < longestStep {
			return written, read, transform.ErrShortDst
		}
		text, used, err := e.step(src[read:], atEOF)
		if used == 0 {
			return written, read, err
		}
		written += copy(dst[written:], text)
		read += used
	}
	return written, read, nil
}

// step decodes into a buffer that U+FFFD would fill by itself, and so learns which bytes that stands for.
func (e escaping) step(src []byte, atEOF bool) (text string, used int, err error) {
	if e.hasControls && 0x80 <= src[0] && src[0] <= 0x9f {
		return string(rune(src[0])), 1, nil
	}
	var buffer [utf8.UTFMax]byte
	n, used, err := e.Transformer.Transform(buffer[:len("\uFFFD")], src, atEOF)
	if used == 0 && errors.Is(err, transform.ErrShortDst) {
		n, used, err = e.Transformer.Transform(buffer[:], src, atEOF)
	}
	text = string(buffer[:n])
	if text == "\uFFFD" {
		return escapeBytes(src[:min(used, longestStep/len(`\xNN`))]), used, err
	}
	if e.followsJIS {
		text = toJIS.Replace(text)
	}
	return text, used, err
}
