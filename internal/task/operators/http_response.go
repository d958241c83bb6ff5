package operators

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/text/codec"
)

// maxCodings bounds the decompressors that one response can ask for.
const maxCodings = 5

var errLongResponse = errors.New("the response is too long")

// readResponse returns the response with its body in UTF-8. The limit is on the body once it is decompressed.
func readResponse(response *http.Response, limit int) (*templates.Response, error) {
	codings := strings.Split(strings.Join(response.Header.Values("Content-Encoding"), ","), ",")
	if len(codings) > maxCodings {
		return nil, fmt.Errorf("the response has %d content encodings, and the limit is %d", len(codings), maxCodings)
	}
	var stream io.Reader = response.Body
	for _, coding := range slices.Backward(codings) {
		var err error
		stream, err = decompress(bufio.NewReader(stream), strings.ToLower(strings.TrimSpace(coding)))
		if err != nil {
			return nil, fmt.Errorf("read the response: %w", err)
		}
	}
	body, err := io.ReadAll(io.LimitReader(stream, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("read the response: %w", err)
	}
	if len(body) > limit {
		return nil, errLongResponse
	}
	body, err = codec.DecodeOr(body, textDecoder(response.Header, body))
	return &templates.Response{StatusCode: response.StatusCode, Header: response.Header, Body: body}, err
}

func decompress(stream *bufio.Reader, coding string) (io.Reader, error) {
	start, err := stream.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(start) == 0 { // The answer to HEAD names the coding of a body that it leaves out.
		return stream, nil
	}
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(stream)
	case "deflate":
		if start[0]&0x0f == 8 { // The standard asks for zlib's frame, which begins so. Some servers send none.
			return zlib.NewReader(stream)
		}
		return flate.NewReader(stream), nil
	case "br", "zstd", "compress", "x-compress":
		return nil, fmt.Errorf("it is compressed with %q, which Baram cannot decode: leave that out of Accept-Encoding", coding)
	}
	return stream, nil
}

// textDecoder takes the charset that the response names. Text that names none is Latin-1 to requests, and here too unless it is UTF-8.
func textDecoder(header http.Header, body []byte) transform.Transformer {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	charset := strings.Trim(parameters["charset"], "'")
	if charset == "" && strings.Contains(mediaType, "text") && !utf8.Valid(body) {
		charset = "latin-1"
	}
	decoder, err := codec.NewReplacingDecoder(charset)
	if err != nil {
		return unicode.UTF8.NewDecoder()
	}
	return decoder
}
