package baram

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/baram-dev/baram/api"
)

// maxProblem bounds what is read of a refusal, which a proxy may have written.
const maxProblem = 16 << 20

// Error is a refusal or a failure that the server answered with.
type Error struct {
	Status int
	// Detail names the cause and the remedy.
	Detail string `json:"detail"`
	// Findings holds every problem of a refused upload.
	Findings []api.Finding `json:"errors"`
}

func (e *Error) Error() string { return e.Detail }

// StatusOf returns the HTTP status of a refusal, and 0 for any other error.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

func errorOf(response *http.Response) error {
	defer response.Body.Close()
	var refusal Error
	if json.NewDecoder(io.LimitReader(response.Body, maxProblem)).Decode(&refusal) != nil || refusal.Detail == "" {
		refusal.Detail = fmt.Sprintf("%s answered %s", response.Request.URL.Redacted(), response.Status)
	}
	refusal.Status = response.StatusCode
	return &refusal
}
