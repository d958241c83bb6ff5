package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v4"
)

// parseYAML reads a connections file.
func parseYAML(text []byte) (entries, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errEmpty
	}
	// Only loading plain values checks for repeated keys, alias bombs and a second document.
	var checked any
	if err := yaml.Load(text, &checked); err != nil {
		return nil, fmt.Errorf("this is not valid YAML: %w", err)
	}
	var nodes map[string]yaml.Node
	if yaml.Load(text, &nodes) != nil {
		return nil, errors.New("the file must hold one mapping, with a key for each connection's id")
	}
	all := entries{}
	for id, node := range nodes {
		value, err := valueOf(&node, true)
		if err == nil {
			all[id], err = json.Marshal(value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %.80q cannot be written as JSON; put quotes around its unusual keys and values", node.Line, id)
		}
	}
	return all, nil
}

// valueOf keeps the fields of a connection as they are written: the password 0123 is no octal number. Within extra,
// numbers and booleans are typed, but a date stays text.
func valueOf(node *yaml.Node, isConnection bool) (value any, err error) {
	switch node.Kind {
	case yaml.AliasNode:
		return valueOf(node.Alias, isConnection)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = valueOf(node.Content[i], isConnection)
		}
		return items, err
	case yaml.MappingNode:
		var children map[string]yaml.Node // Decoding applies merge keys.
		if err := node.Decode(&children); err != nil {
			return nil, err
		}
		fields := map[string]any{}
		for name, child := range children {
			if child.Kind == yaml.AliasNode {
				child = *child.Alias
			}
			if isConnection && child.Kind == yaml.ScalarNode && child.ShortTag() != "!!null" {
				fields[name] = child.Value
				continue
			}
			fields[name], err = valueOf(&child, false)
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	if node.ShortTag() == "!!timestamp" {
		return node.Value, nil
	}
	err = node.Decode(&value)
	return value, err
}
