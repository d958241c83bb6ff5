package v2

import (
	"fmt"
	"net/http"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
)

// errorReply words a problem as Airflow 3 does: 422 and a list for a request that breaks the contract, and otherwise one text.
func errorReply(p *server.Problem, r *http.Request) server.Reply {
	switch {
	case p.NoRoute:
		detail := fmt.Sprintf("Baram does not serve %.16s %.200q; %s/openapi.yaml lists the routes of Airflow 3.3",
			r.Method, r.URL.Path, apiRoot)
		return server.Reply{Status: p.Status, Media: server.MediaJSON, Body: api.Error{Detail: detail}}
	case p.Location != nil:
		body := api.Violations{Detail: []api.Violation{{Loc: p.Location, Msg: p.Detail, Type: "value_error"}}}
		return server.Reply{Status: http.StatusUnprocessableEntity, Media: server.MediaJSON, Body: body}
	}
	return server.Reply{Status: p.Status, Media: server.MediaJSON, Body: api.Error{Detail: p.Detail}}
}

// refuseUnbuilt refuses a request that asks for something of Airflow's that Baram lacks.
func refuseUnbuilt(asked bool, property, lack string) error {
	if !asked {
		return nil
	}
	return server.Refuse(http.StatusNotImplemented, "%s is not supported, since Baram %s; leave it out", property, lack)
}

func refusePartition(key *string) error {
	return refuseUnbuilt(key != nil, "partition_key", "has no partitions")
}

func refuseTeam(name *string) error { return refuseUnbuilt(name != nil, "team_name", "has no teams") }

// listingOf returns what a page says beside its items. The cursors and the limit are null in one that was chosen by its offset.
func listingOf[T any](name string, page models.Paged[T]) server.Listing {
	cursors := map[string]any{"total_entries_limit": page.TotalLimit, "next_cursor": page.Next, "previous_cursor": page.Previous}
	return server.Listing{Name: name, Total: page.Total, Properties: cursors}
}

// listing answers the lists whose items may be large.
type listing struct{ server.Listing }

func (l listing) VisitGetDagRunsResponse(w http.ResponseWriter) error              { return l.Write(w) }
func (l listing) VisitClearDagRunResponse(w http.ResponseWriter) error             { return l.Write(w) }
func (l listing) VisitGetTaskInstancesResponse(w http.ResponseWriter) error        { return l.Write(w) }
func (l listing) VisitGetMappedTaskInstancesResponse(w http.ResponseWriter) error  { return l.Write(w) }
func (l listing) VisitPostClearTaskInstancesResponse(w http.ResponseWriter) error  { return l.Write(w) }
func (l listing) VisitPatchTaskInstanceResponse(w http.ResponseWriter) error       { return l.Write(w) }
func (l listing) VisitPatchTaskInstanceDryRunResponse(w http.ResponseWriter) error { return l.Write(w) }
func (l listing) VisitGetHitlDetailsResponse(w http.ResponseWriter) error          { return l.Write(w) }
func (l listing) VisitGetAssetEventsResponse(w http.ResponseWriter) error          { return l.Write(w) }
func (l listing) VisitGetUpstreamAssetEventsResponse(w http.ResponseWriter) error  { return l.Write(w) }
func (l listing) VisitGetVariablesResponse(w http.ResponseWriter) error            { return l.Write(w) }

func (l listing) VisitPatchTaskInstanceByMapIndexResponse(w http.ResponseWriter) error {
	return l.Write(w)
}

func (l listing) VisitPatchTaskInstanceDryRunByMapIndexResponse(w http.ResponseWriter) error {
	return l.Write(w)
}
