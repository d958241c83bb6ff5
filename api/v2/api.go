// Package api holds the contract of /api/v2, which is Airflow 3's REST API, and the Go types and server interface that are
// generated from it. The contract is joined from common.yaml and parts: change those first, then run go generate. The Go names
// are the server's own, and no promise to others.
package api

import _ "embed"

//go:generate go run ./join
//go:generate go tool oapi-codegen -config codegen.yaml openapi.yaml

// Spec is the text of openapi.yaml. Callers must not change it.
//
//go:embed openapi.yaml
var Spec []byte
