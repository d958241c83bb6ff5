package load

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/dag"
)

// MaskSource does for the text of a document what dag.MaskCallbacks does for a DAG, and keeps its comments and layout. It
// reports false when a secret is not written as it reads, such as one with escapes, and so cannot be found in the text.
func MaskSource(text []byte) (masked []byte, ok bool) {
	const maxSecrets = 1000 // Each costs a search of its line, and a JSON file may be one line.
	root := newLoader("", Options{}).parse(text)
	secrets := map[int]map[string]bool{} // by line
	count := 0
	for _, secret := range secretsIn(root, false) {
		if secrets[secret.Line] == nil {
			secrets[secret.Line] = map[string]bool{}
		}
		if secret.Value != "" && !secrets[secret.Line][secret.Value] {
			secrets[secret.Line][secret.Value] = true
			count++
		}
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	for number, values := range secrets {
		var pairs []string
		// The longest first, since one may begin with another.
		for _, value := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			if count > maxSecrets || number > len(lines) || !bytes.Contains(lines[number-1], []byte(value)) {
				return nil, false
			}
			pairs = append(pairs, value, dag.Hidden)
		}
		if pairs != nil {
			lines[number-1] = []byte(strings.NewReplacer(pairs...).Replace(string(lines[number-1])))
		}
	}
	return bytes.Join(lines, nil), root != nil
}

// secretsIn lists the URLs and header values of the callbacks anywhere within n.
func secretsIn(n *node, inCallback bool) (secrets []*node) {
	if inCallback {
		for _, target := range elements(n) {
			secrets = append(secrets, elements(field(target, "url"))...)
			for _, value := range pairs(field(target, "headers")) {
				secrets = append(secrets, value)
			}
		}
		return secrets
	}
	for _, item := range elements(n) {
		if item != n {
			secrets = append(secrets, secretsIn(item, false)...)
		}
	}
	for key, value := range pairs(n) {
		secrets = append(secrets, secretsIn(value, strings.HasSuffix(key.Value, "_callback"))...)
	}
	return secrets
}
