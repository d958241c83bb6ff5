package server

import "net/http"

// RefusalOf returns the status and the words of a service's error that is about what was asked, and nil for a fault or an outage.
// It is for an answer that reports on several changes.
func RefusalOf(err error) *Problem {
	p := problemOf(err, nil) // Only the router's errors need the request.
	if p == nil || p.Status == http.StatusServiceUnavailable {
		return nil
	}
	return p
}
