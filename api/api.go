// Package api holds the contract of Baram's REST API, openapi.yaml, and the Go types and server interface that are
// generated from it. Change the contract first, then run go generate.
package api

import _ "embed"

//go:generate go tool oapi-codegen -config codegen.yaml openapi.yaml

// Spec is the text of openapi.yaml. Callers must not change it.
//
//go:embed openapi.yaml
var Spec []byte
