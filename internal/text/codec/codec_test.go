package codec

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"golang.org/x/text/transform"

	"github.com/baram-dev/baram/testkit/testdb"
)

// decodedByPython gives, for each codec, every character of one or two bytes with the bytes that stand for it.
// It leaves out the private use area, for which Go has no tables.
const decodedByPython = `
import base64, json, sys
def samples(name):
    for first in range(256):
        yield bytes([first])
        if name in sys.argv[2].split() and first > 127:
            yield from (bytes([first, second]) for second in range(64, 256))
def characters(name):
    texts = ((data, data.decode(name, "ignore")) for data in samples(name))
    texts = ((data, text) for data, text in texts if not any("\ue000" <= c <= "\uf8fe" for c in text))
    return [{"data": base64.b64encode(data).decode(), "text": text} for data, text in texts if data == text.encode(name, "ignore")]
print(json.dumps({name: characters(name) for name in " ".join(sys.argv[1:]).split()}))`

func TestEveryCharacterIsPythons(t *testing.T) {
	const single = "ascii latin-1 L2 latin5 latin9 iso8859_5 iso_8859_7 cp1250 cp1251 windows-1252 1253 cp1254 cp1255 cp1256 cp1257 " +
		"cp874 cp437 cp850 cp866 cp037 koi8_r mac_roman"
	const double = "utf_8 cp949 euc_kr cp932 shift_jis euc_jp gbk"
	python := exec.Command(testdb.Need(t, "python3"), "-c", decodedByPython, single, double)
	python.Stderr = os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var codecs map[string][]struct {
		Data []byte
		Text string
	}
	if err := json.Unmarshal(output, &codecs); err != nil {
		t.Fatal(err)
	}
	for name, characters := range codecs {
		decoder, err := NewDecoder(name)
		if err != nil {
			t.Error(err)
			continue
		}
		for _, c := range characters {
			got, _, err := transform.Bytes(decoder, c.Data)
			if string(got) != c.Text || err != nil {
				t.Errorf("%s: % x is %+q (%v), want %+q", name, c.Data, got, err, c.Text)
			}
		}
	}
}
