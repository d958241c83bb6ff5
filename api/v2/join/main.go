// Command join writes openapi.yaml from common.yaml and the files in parts, each of which has the routes and schemas of one resource.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	notice = "# Generated from api/v2/common.yaml and api/v2/parts. DO NOT EDIT.\n"
	// sharedDepth is how deep two parts may have the same key: a path, or a kind of component.
	sharedDepth = 2
)

func main() {
	if err := join(); err != nil {
		log.Fatal(err)
	}
}

func join() error {
	parts, err := filepath.Glob("parts/*.yaml")
	if err != nil {
		return err
	}
	whole := &yaml.Node{Kind: yaml.MappingNode}
	for _, path := range append([]string{"common.yaml"}, parts...) {
		if err := addFile(whole, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := yaml.Dump(whole, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		return err
	}
	return os.WriteFile("openapi.yaml", append([]byte(notice), text...), 0o600)
}

func addFile(whole *yaml.Node, path string) error {
	text, err := os.ReadFile(path) //nolint:gosec // It is one of this folder's files.
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return err
	}
	return merge(whole, document.Content[0], nil)
}

// merge adds the members of one mapping to another. keys lead to both from the root.
func merge(into, from *yaml.Node, keys []string) error {
	for i := 0; i < len(from.Content); i += 2 {
		key, value := from.Content[i], from.Content[i+1]
		earlier, path := member(into, key.Value), append(keys[:len(keys):len(keys)], key.Value)
		switch {
		case earlier == nil:
			into.Content = append(into.Content, key, value)
		case len(path) > sharedDepth || value.Kind != yaml.MappingNode:
			return fmt.Errorf("another part has %s", strings.Join(path, " "))
		default:
			if err := merge(earlier, value, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func member(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}
