package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

const (
	maxAuditKey   = 250     // characters in a column of an entry
	maxAuditValue = 2 << 10 // bytes of one property of a body
)

// auditedValues are the properties of a body whose values an entry shows. Of the others it shows flags and nulls, and
// otherwise only that they were sent: a secret can be in any free text, and a property added later is hidden until it
// is listed here.
var auditedValues = strings.Fields(`
	dag_id dag_run_id task_id task_ids map_index map_indexes key state new_state
	logical_date execution_date data_interval_start data_interval_end start_date end_date from_date to_date
	reprocess_behavior max_active_runs connection_id conn_id conn_type port name slots types format
	username first_name last_name email roles role dags expires_in
	clean_before_timestamp tables`)

// audit runs once a request has passed its contract. For an operation that changes something, it puts an entry in the
// context, which the transaction of the change commits. So a refusal or a dry run leaves none, and no change lacks one.
func (s *Server) audit(next api.StrictHandlerFunc, _ string) api.StrictHandlerFunc {
	return func(c echo.Context, request any) (any, error) {
		if err := checkNamedDAGs(c); err != nil {
			return nil, err
		}
		r := c.Request()
		dryRun, _ := strconv.ParseBool(c.QueryParam("dry_run"))
		if rule := rules[operationOf(r.Context())]; rule.action != canRead && rule.resource != onAttempts && !dryRun {
			c.SetRequest(r.WithContext(models.WithAudit(r.Context(), describeChange(c))))
		}
		return next(c, request)
	}
}

func describeChange(c echo.Context) *models.Audit {
	ctx := c.Request().Context()
	call, caller := exchangeOf(ctx), visitorOf(ctx)
	var body map[string]json.RawMessage
	if call.keys != nil {
		_ = json.Unmarshal(call.body, &body) // It has keys, so it is an object.
	}
	subject := func(name string) *string {
		var inBody string
		_ = json.Unmarshal(body[name], &inBody) // It stays empty unless it is a string.
		text := []rune(record.Text(cmp.Or(pathParam(c, name), inBody)))
		return orNull(string(text[:min(len(text), maxAuditKey)]))
	}
	audit := &models.Audit{Entry: record.EventLog{
		Event: eventName(call.operation), Owner: caller.Username,
		DagID: subject("dag_id"), RunID: subject("dag_run_id"), TaskID: subject("task_id"),
	}}
	if index, err := strconv.Atoi(cmp.Or(pathParam(c, "map_index"), c.QueryParam("map_index"), string(body["map_index"]))); err == nil {
		audit.Entry.MapIndex = &index
	}

	audit.Note("address", caller.address)
	audit.Note("request_id", c.Response().Header().Get(echo.HeaderXRequestID))
	if caller.TokenID != "" {
		audit.Note("token", map[string]string{"token_id": caller.TokenID, "name": caller.TokenName})
	}
	for _, name := range c.ParamNames() {
		if !slices.Contains([]string{"dag_id", "dag_run_id", "task_id", "map_index"}, name) {
			audit.Note(name, pathParam(c, name))
		}
	}
	if query := c.QueryParams(); len(query) > 0 {
		audit.Note("query", query)
	}
	if len(body) > 0 {
		audit.Note("body", auditedBody(body))
	}
	return audit
}

func auditedBody(body map[string]json.RawMessage) map[string]any {
	shown := map[string]any{}
	for name, value := range body {
		switch {
		case !slices.Contains(auditedValues, name) && !slices.Contains([]string{"true", "false", "null"}, string(value)):
			shown[name] = mask.Hidden
		case len(value) > maxAuditValue:
			shown[name] = fmt.Sprintf("(%d bytes)", len(value))
		default:
			shown[name] = value
		}
	}
	return shown
}

// eventName is Airflow's name for an entry, which is that of the operation but for connections and variables.
func eventName(operation string) string {
	rule := rules[operation]
	if noun := map[resource]string{onConnections: "connection", onVariables: "variable"}[rule.resource]; noun != "" {
		return "api." + noun + "." + strings.TrimPrefix(string(rule.action), "can_")
	}
	return "api." + operation
}

// GetEventLogs lists the audit log.
func (s *Server) GetEventLogs(ctx context.Context, r api.GetEventLogsRequestObject) (api.GetEventLogsResponseObject, error) {
	p := r.Params
	// As in Airflow, an empty filter is none.
	filter := models.EventLogFilter{
		DagID: orNull(val(p.DagID)), RunID: orNull(val(p.RunID)), TaskID: orNull(val(p.TaskID)),
		Event: orNull(val(p.Event)), Owner: orNull(val(p.Owner)), MapIndex: p.MapIndex, TryNumber: p.TryNumber,
		Before: p.Before.Std(), After: p.After.Std(),
		Included: commaList(val(p.IncludedEvents)), Excluded: commaList(val(p.ExcludedEvents)), Globs: dagGlobs(ctx),
	}
	if len(filter.Included)+len(filter.Excluded) > maxRepeats {
		return nil, refusal.New(refusal.ErrInvalid, "included_events and excluded_events take at most %d events together", maxRepeats)
	}
	entries, total, err := s.cfg.Store.EventLogs(ctx, filter, s.page(p.Limit, p.Offset, p.OrderBy))
	return api.GetEventLogs200JSONResponse{EventLogs: each(entries, eventLogOf), TotalEntries: total}, err
}

// GetEventLog returns one entry of the audit log.
func (s *Server) GetEventLog(ctx context.Context, r api.GetEventLogRequestObject) (api.GetEventLogResponseObject, error) {
	entry, err := s.cfg.Store.EventLog(ctx, r.EventLogID, dagGlobs(ctx))
	return api.GetEventLog200JSONResponse(eventLogOf(entry)), err
}

func eventLogOf(e record.EventLog) api.EventLog {
	return api.EventLog{
		EventLogID: e.ID, When: api.At(e.CreatedAt), Event: e.Event, Owner: orNull(e.Owner), Extra: e.Extra,
		DagID: e.DagID, RunID: e.RunID, TaskID: e.TaskID, MapIndex: e.MapIndex, TryNumber: e.TryNumber,
	}
}
