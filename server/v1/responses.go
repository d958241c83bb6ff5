package v1

import (
	"encoding/json"
	"net/http"

	"github.com/baram-dev/baram/server"
)

// partial answers the operations whose body has no one shape: a generated type cannot leave properties out.
type partial struct {
	body any
	etag string
}

func (p partial) write(w http.ResponseWriter) error {
	body, err := json.Marshal(p.body)
	if err != nil {
		return err
	}
	if p.etag != "" {
		w.Header().Set("ETag", p.etag)
	}
	w.Header().Set("Content-Type", server.MediaJSON)
	_, err = w.Write(append(body, '\n'))
	return err
}

func (p partial) VisitGetDagsResponse(w http.ResponseWriter) error       { return p.write(w) }
func (p partial) VisitGetDagResponse(w http.ResponseWriter) error        { return p.write(w) }
func (p partial) VisitGetDagDetailsResponse(w http.ResponseWriter) error { return p.write(w) }
func (p partial) VisitClearDagRunResponse(w http.ResponseWriter) error   { return p.write(w) }
func (p partial) VisitGetDagRunResponse(w http.ResponseWriter) error     { return p.write(w) }

// listing answers the lists whose items may be large.
type listing struct{ server.Listing }

func (l listing) VisitGetDagRunsResponse(w http.ResponseWriter) error             { return l.Write(w) }
func (l listing) VisitGetDagRunsBatchResponse(w http.ResponseWriter) error        { return l.Write(w) }
func (l listing) VisitGetTaskInstancesResponse(w http.ResponseWriter) error       { return l.Write(w) }
func (l listing) VisitGetMappedTaskInstancesResponse(w http.ResponseWriter) error { return l.Write(w) }
func (l listing) VisitGetTaskInstancesBatchResponse(w http.ResponseWriter) error  { return l.Write(w) }
func (l listing) VisitGetDatasetEventsResponse(w http.ResponseWriter) error       { return l.Write(w) }
func (l listing) VisitGetUpstreamDatasetEventsResponse(w http.ResponseWriter) error {
	return l.Write(w)
}
func (l listing) VisitGetApprovalsResponse(w http.ResponseWriter) error { return l.Write(w) }
func (l listing) VisitGetBackfillsResponse(w http.ResponseWriter) error { return l.Write(w) }
func (l listing) VisitGetVariablesResponse(w http.ResponseWriter) error { return l.Write(w) }

// stream answers the operations that send server-sent events.
type stream server.Stream

func (s stream) VisitGetEventsResponse(w http.ResponseWriter) error { return server.Stream(s).Run(w) }
func (s stream) VisitGetLogResponse(w http.ResponseWriter) error    { return server.Stream(s).Run(w) }
