package load

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/text/hint"
)

const (
	maxDepth = 100
	// Aliases may add a hundred times the file's own size, but at least minAliased and at most maxAliased bytes.
	minAliased, maxAliased = 4 << 20, 64 << 20
	nodeBytes              = 8 // what a value counts for, beside its text
)

var standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!map", "!!seq", "!!merge"}

// extent is the size of a value once its aliases are written out.
type extent struct{ bytes, depth int }

// expander does for a tree what a YAML decoder does for a Go value: it follows aliases, applies merge keys, and
// refuses repeated keys and runaway growth. Aliased values are shared, not copied.
type expander struct {
	*loader
	anchors map[*node]extent // those that are complete
	budget  int              // the bytes that aliases may still add
}

func (l *loader) expandAliases(root *node, fileSize int) *node {
	e := expander{l, map[*node]extent{}, min(max(100*fileSize, minAliased), maxAliased)}
	if _, ok := e.expand(&root, 1); !ok {
		return nil
	}
	return root
}

// expand reports false when the tree is not safe to walk.
func (e *expander) expand(slot **node, depth int) (size extent, ok bool) {
	n := *slot
	size = extent{len(n.Value) + nodeBytes, 1}
	if n.Kind == yaml.AliasNode {
		size, ok = e.anchors[n.Alias]
		if !ok {
			return size, e.fail(n, "the alias *%s is inside the value that it names", n.Value)
		}
		e.budget -= size.bytes
		if e.budget < 0 {
			return size, e.fail(n, "aliases make this document far larger than its file: use fewer, or use default_args")
		}
		*slot = n.Alias
	}
	if depth+size.depth-1 > maxDepth {
		return size, e.fail(n, "values are nested more than %d deep", maxDepth)
	}
	if n.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, n.ShortTag()) {
		e.fail(n, "the YAML tag %s is not supported: remove it, or put quotes around the value", n.Tag)
	}
	for i := range n.Content {
		child, ok := e.expand(&n.Content[i], depth+1)
		if !ok {
			return size, false
		}
		size = extent{size.bytes + child.bytes, max(size.depth, child.depth+1)}
	}
	if n.Kind == yaml.MappingNode {
		e.merge(n)
	}
	if n.Anchor != "" {
		e.anchors[n] = size
	}
	return size, true
}

// merge leaves an object with unique, scalar keys: its own, then those that it takes in with <<.
func (e *expander) merge(object *node) {
	seen := make(map[string]*node, len(object.Content)/2)
	var sources []*node
	kept := object.Content[:0]
	for key, value := range pairs(object) {
		switch first := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			e.fail(object, "a key must be plain text; put quotes around a value that starts with {{")
			*object = node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: "{{ 1 }}", Line: object.Line, Column: object.Column}
			return
		case key.Value == "<<" && key.Style == 0:
			sources = append(sources, elements(value)...)
		case first != nil:
			e.fail(key, "the key %q is repeated: it is also on line %d", hint.Shorten(key.Value, 80), first.Line)
		default:
			seen[key.Value] = key
			kept = append(kept, key, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			e.fail(source, "<< merges an object or a list of objects, such as *name")
		}
		for key, value := range pairs(source) {
			if seen[key.Value] == nil {
				seen[key.Value] = key
				kept = append(kept, key, value)
			}
		}
	}
	object.Content = kept
}

// pairs yields the keys and values of an object. Any other node, and nil, has none.
func pairs(object *node) iter.Seq2[*node, *node] {
	return func(yield func(key, value *node) bool) {
		if object == nil || object.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i < len(object.Content); i += 2 {
			if !yield(object.Content[i], object.Content[i+1]) {
				return
			}
		}
	}
}

// lookup returns the value of a key, or nil when the key is absent.
func lookup(object *node, name string) *node {
	for key, value := range pairs(object) {
		if key.Value == name {
			return value
		}
	}
	return nil
}

// field is lookup for a key whose null counts as absent.
func field(object *node, name string) *node {
	if value := lookup(object, name); value != nil && !isNull(value) {
		return value
	}
	return nil
}

// elements returns the items of a list, or a single value as a list of one.
func elements(n *node) []*node {
	switch {
	case n == nil:
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*node{n}
}

// isPlain reports whether n is a scalar that may stand for something other than its text.
func isPlain(n *node) bool {
	return n.Kind == yaml.ScalarNode && (n.Style == 0 || n.Style&yaml.TaggedStyle != 0 && n.ShortTag() != "!!str")
}

func isNull(n *node) bool {
	return isPlain(n) && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Value)
}
