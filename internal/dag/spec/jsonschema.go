package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

type jsonObject = map[string]any

// JSONSchema returns a self-contained JSON Schema of the document, for editors. It knows every key and its type. What
// takes the whole document to judge, such as cycles and missing arguments, is left to the loader.
func JSONSchema() []byte {
	var named map[string]jsonObject
	readSchemas(&named)
	// OpenAPI builds a task from parts, which cannot refuse unknown keys. Here each operator gets one closed object,
	// chosen by its name, so that an editor reports the one mistake and not twenty failed alternatives.
	var names, cases []any
	for _, ref := range objects(named["DocumentTask"]["oneOf"]) {
		task, properties := named[refName(ref)], jsonObject{}
		for i, part := range objects(task["allOf"]) {
			if name := refName(part); name != "" {
				part = named[name]
			}
			own, _ := part["properties"].(jsonObject)
			for name, property := range own {
				properties[name] = property
				if i == 0 {
					properties[name] = true // DocumentTask itself checks the common fields.
				}
			}
		}
		operator, _ := properties["operator"].(jsonObject)
		aliases, _ := operator["enum"].([]any)
		names = append(names, aliases...)
		delete(task, "allOf")
		task["properties"] = properties
		cases = append(cases, jsonObject{
			"if":   jsonObject{"required": []any{"operator"}, "properties": jsonObject{"operator": operator}, "additionalProperties": true},
			"then": ref,
		})
	}
	common, _ := named["DocumentTaskFields"]["properties"].(jsonObject)
	common["operator"] = jsonObject{"enum": names, "description": "What the task does."}
	named["DocumentTask"] = jsonObject{
		"type": "object", "required": []any{"task_id"}, "properties": common, "additionalProperties": true, "allOf": cases,
	}
	root := named["DAGDocument"]
	definitions := jsonObject{}
	for name, schema := range named {
		if name != "DAGDocument" && !strings.HasSuffix(name, "Fields") {
			definitions[name] = fromOpenAPI(schema)
		}
	}
	root = fromOpenAPI(root)
	maps.Copy(root, jsonObject{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Baram DAG document",
		"patternProperties": jsonObject{"^x-": true}, "definitions": definitions,
	})
	compact, err := rawjson.Marshal(root)
	var out bytes.Buffer
	if err == nil {
		err = json.Indent(&out, compact, "", "  ")
	}
	if err != nil {
		panic(fmt.Sprintf("the DAG document's schemas are not JSON: %v", err))
	}
	return append(out.Bytes(), '\n')
}

func objects(list any) (found []jsonObject) {
	items, _ := list.([]any)
	for _, item := range items {
		if object, ok := item.(jsonObject); ok {
			found = append(found, object)
		}
	}
	return found
}

func refName(schema jsonObject) string {
	if ref, ok := schema["$ref"].(string); ok {
		return path.Base(ref)
	}
	return ""
}

// fromOpenAPI rewrites one schema as JSON Schema, and as leniently as Load reads it.
func fromOpenAPI(schema jsonObject) jsonObject {
	if name := refName(schema); name != "" {
		return jsonObject{"$ref": "#/definitions/" + name}
	}
	out := jsonObject{}
	for key, value := range schema {
		nested, _ := value.(jsonObject)
		switch {
		case strings.HasPrefix(key, "x-") || key == "nullable":
		case key == "properties":
			properties := maps.Clone(nested)
			for name, property := range nested {
				if property, ok := property.(jsonObject); ok {
					properties[name] = fromOpenAPI(property)
				}
			}
			out[key] = properties
		case key == "additionalProperties" && nested["type"] == "string":
			out[key] = jsonObject{"type": []any{"string", "number", "boolean"}}
		case nested != nil:
			out[key] = fromOpenAPI(nested)
		case key == "oneOf" || key == "allOf":
			var parts []any
			for _, part := range objects(value) {
				parts = append(parts, fromOpenAPI(part))
			}
			if schema["nullable"] == true {
				parts = append(parts, jsonObject{"type": "null"})
			}
			out[key] = parts
		default:
			out[key] = value
		}
	}
	if out["properties"] != nil && out["additionalProperties"] == nil {
		out["additionalProperties"] = false
	}
	if schema["x-template"] != nil && (out["type"] == "object" || out["type"] == "array") {
		out["type"] = []any{out["type"], "string"}
	}
	return out
}
