package v2

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// GetTaskInstances lists task instances.
func (s *Server) GetTaskInstances(ctx context.Context, r api.GetTaskInstancesRequestObject) (api.GetTaskInstancesResponseObject, error) {
	var err error
	switch {
	case r.DagRunID == "~":
		err = s.checkDAG(ctx, r.DagID)
	case r.DagID == "~":
		err = server.Refuse(http.StatusBadRequest, "a run's id needs its DAG; name the DAG, or write ~ for the run too")
	default:
		_, err = models.FindRun(s.cfg.Store.Read(ctx), r.DagID, r.DagRunID)
	}
	if err != nil {
		return nil, err
	}
	filter := instanceFilter(r.Params)
	filter.DagIDs, filter.RunIDs = conv.UnlessWildcard(r.DagID), conv.UnlessWildcard(r.DagRunID)
	return s.listInstances(ctx, filter, s.page(r.Params.Limit, r.Params.Offset, r.Params.OrderBy))
}

// GetMappedTaskInstances lists the instances of a mapped task.
func (s *Server) GetMappedTaskInstances(
	ctx context.Context, r api.GetMappedTaskInstancesRequestObject,
) (api.GetMappedTaskInstancesResponseObject, error) {
	run, err := models.FindRun(s.cfg.Store.Read(ctx), r.DagID, r.DagRunID)
	if err != nil {
		return nil, err
	}
	filter := instanceFilter(api.GetTaskInstancesParams(r.Params))
	filter.DagIDs, filter.RunIDs, filter.TaskIDs, filter.OnlyMapped = []string{r.DagID}, []string{r.DagRunID}, []string{r.TaskID}, true
	out, err := s.listInstances(ctx, filter, s.page(r.Params.Limit, r.Params.Offset, r.Params.OrderBy))
	if err == nil && out.Total == 0 {
		err = s.resources.CheckMapped(ctx, run, r.TaskID)
	}
	return out, err
}

func instanceFilter(p api.GetTaskInstancesParams) models.InstanceFilter {
	filter := models.InstanceFilter{
		States: statesOf(p.State), Pools: conv.Val(p.Pool), Queues: conv.Val(p.Queue), Executors: conv.Val(p.Executor),
		MapIndexes: conv.Val(p.MapIndex), TryNumbers: conv.Val(p.TryNumber), MinDuration: p.DurationGte, MaxDuration: p.DurationLte,
		Dates: models.Dates{
			RunAfter: timeRange(p.RunAfterGte, p.RunAfterGt, p.RunAfterLte, p.RunAfterLt),
			Logical:  timeRange(p.LogicalDateGte, p.LogicalDateGt, p.LogicalDateLte, p.LogicalDateLt),
			Start:    timeRange(p.StartDateGte, p.StartDateGt, p.StartDateLte, p.StartDateLt),
			End:      timeRange(p.EndDateGte, p.EndDateGt, p.EndDateLte, p.EndDateLt),
			Updated:  timeRange(p.UpdatedAtGte, p.UpdatedAtGt, p.UpdatedAtLte, p.UpdatedAtLt),
			Airflow3: true,
		},
	}
	if p.TaskID != nil {
		filter.TaskIDs = []string{*p.TaskID}
	}
	return filter
}

func (s *Server) listInstances(ctx context.Context, filter models.InstanceFilter, page models.Page) (listing, error) {
	filter.Globs = server.DAGGlobs(ctx)
	rows, total, err := models.ListInstances(s.cfg.Store.Read(ctx), filter, page)
	if err != nil {
		return listing{}, err
	}
	return s.instanceListing(ctx, rows, total)
}

func (s *Server) instanceListing(ctx context.Context, rows []models.InstanceView, total int) (listing, error) {
	rows = conv.Each(rows, models.InstanceView.WithScheduledTry)
	versions := s.versions()
	items, err := conv.TryEach(rows, func(row models.InstanceView) (api.TaskInstance, error) { return instanceOf(ctx, versions, row) })
	if err != nil {
		return listing{}, err
	}
	ids := conv.Each(rows, func(row models.InstanceView) string { return row.Latest.ID })
	page := server.Listing{Name: "task_instances", Total: total, Nulls: cursorProperties}
	out, err := server.Completed(ctx, page, s.cfg.Store, models.AttemptRendered, ids,
		func(i int, fields []byte) (any, error) {
			item := items[i]
			item.RenderedFields = conv.ObjectOf(string(fields))
			return item, nil
		})
	return listing{out}, err
}

// GetTaskInstance returns a task instance.
func (s *Server) GetTaskInstance(ctx context.Context, r api.GetTaskInstanceRequestObject) (api.GetTaskInstanceResponseObject, error) {
	out, err := s.instance(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, nil})
	return api.GetTaskInstance200JSONResponse(out), err
}

// GetMappedTaskInstance returns one instance of a mapped task.
func (s *Server) GetMappedTaskInstance(
	ctx context.Context, r api.GetMappedTaskInstanceRequestObject,
) (api.GetMappedTaskInstanceResponseObject, error) {
	out, err := s.instance(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, &r.MapIndex})
	return api.GetMappedTaskInstance200JSONResponse(out), err
}

// instanceKey names a task within a run, and perhaps one of its indexes.
type instanceKey struct {
	dagID, runID, taskID string
	mapIndex             *int
}

// findInstance takes a key without an index for that of a task that is not mapped.
func (s *Server) findInstance(ctx context.Context, key instanceKey) (models.InstanceView, error) {
	row, err := models.FindInstanceView(s.cfg.Store.Read(ctx), key.dagID, key.runID, key.taskID, conv.ValOr(key.mapIndex, -1))
	return row.WithScheduledTry(), err
}

func (s *Server) instance(ctx context.Context, key instanceKey) (api.TaskInstance, error) {
	row, err := s.findInstance(ctx, key)
	if err != nil {
		return api.TaskInstance{}, err
	}
	return instanceOf(ctx, s.versions(), row)
}

func instanceOf(ctx context.Context, versions versions, row models.InstanceView) (api.TaskInstance, error) {
	try, err := tryOf(ctx, versions, row)
	out := api.TaskInstance{Try: try, InstanceDetails: api.InstanceDetails{
		ID:       idOf(row.RunPK, row.TaskID, row.MapIndex, row.TryNumber),
		RunAfter: api.At(row.RunAfter), LogicalDate: api.AtOrNil(row.LogicalDate), Note: row.Note,
		RenderedFields: conv.ObjectOf(row.Latest.RenderedFields),
	}}
	if trigger := resources.TriggerOf(row); trigger != nil {
		out.Trigger = &api.TaskTrigger{ID: trigger.ID, Classpath: trigger.Class, CreatedDate: api.At(trigger.CreatedAt), Kwargs: "{}"}
	}
	if row.MapIndex >= 0 {
		out.RenderedMapIndex = new(cmp.Or(row.Latest.RenderedMapIndex, strconv.Itoa(row.MapIndex)))
	}
	return out, err
}

func tryOf(ctx context.Context, versions versions, row models.InstanceView) (api.Try, error) {
	version, err := versions.of(ctx, row.DagID, row.Version())
	if err != nil {
		return api.Try{}, err
	}
	latest := row.Latest
	queued := conv.OrNull(api.At(latest.QueuedAt))
	out := api.Try{
		DagID: row.DagID, DagDisplayName: version.DagDisplayName, DagVersion: version.DAGVersion, DagRunID: row.RunID,
		TaskID: row.TaskID, TaskDisplayName: version.taskDisplayName(row.TaskID), MapIndex: row.MapIndex,
		TryNumber: row.TryNumber, MaxTries: row.MaxTries, Operator: &row.Operator, OperatorName: &row.Operator,
		ScheduledWhen: queued, QueuedWhen: queued,
		StartDate: api.AtOrNil(row.StartDate), EndDate: api.AtOrNil(row.EndDate), Duration: row.Duration,
		Pool: row.Pool, PoolSlots: row.PoolSlots, Queue: &row.Queue, PriorityWeight: &row.PriorityWeight,
		Executor: conv.OrNull(latest.Executor), ExecutorConfig: "{}",
		Hostname: &latest.Hostname, Unixname: conv.OrNull(latest.Unixname), Pid: conv.OrNull(latest.PID),
	}
	if row.State != record.None {
		out.State = new(string(row.State))
	}
	if task := version.document.Task(row.TaskID); task != nil && task.Python != nil {
		out.OperatorName = new(cmp.Or(task.Python.OperatorName, row.Operator))
	}
	return out, nil
}
