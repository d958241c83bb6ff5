package codec

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestEveryReaderFollowsTheByteOrderMark(t *testing.T) {
	const want = "a한"
	for _, content := range []string{want, "\xef\xbb\xbf" + want, "\xff\xfea\x00\x5c\xd5", "\xfe\xff\x00a\xd5\x5c"} {
		strict, strictErr := Strict([]byte(content))
		streamed, streamErr := io.ReadAll(NewReader(strings.NewReader(content)))
		if err := errors.Join(strictErr, streamErr); err != nil {
			t.Errorf("%q: %v", content, err)
		}
		for reader, got := range map[string]string{
			"Decode": string(Decode([]byte(content))), "DecodeString": DecodeString(content),
			"Lenient": string(Lenient([]byte(content))), "Strict": string(strict), "NewReader": string(streamed),
		} {
			if got != want {
				t.Errorf("%s reads %q as %q", reader, content, got)
			}
		}
	}
}

func TestReadersDifferOnBytesThatAreNotUTF8(t *testing.T) {
	latin1 := []byte("caf\xe9")
	if got := string(Decode(latin1)); got != "caf\xe9" {
		t.Errorf("Decode gives %q", got)
	}
	if got := string(Lenient(latin1)); got != "caf\uFFFD" {
		t.Errorf("Lenient gives %q", got)
	}
	if _, err := Strict(latin1); !errors.Is(err, ErrNotUTF8) {
		t.Errorf("Strict gives the error %v", err)
	}
}
