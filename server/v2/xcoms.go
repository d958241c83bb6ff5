package v2

import (
	"context"
	"encoding/json"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// GetXcomEntries lists XComs, without their values.
func (s *Server) GetXcomEntries(ctx context.Context, r api.GetXcomEntriesRequestObject) (api.GetXcomEntriesResponseObject, error) {
	if err := s.checkDAG(ctx, r.DagID); err != nil {
		return nil, err
	}
	p := r.Params
	rows, total, err := models.ListXComEntries(s.cfg.Store.Read(ctx), models.XComFilter{
		Globs:  server.DAGGlobs(ctx),
		DagIDs: conv.UnlessWildcard(r.DagID), RunIDs: conv.UnlessWildcard(r.DagRunID), TaskIDs: conv.UnlessWildcard(r.TaskID),
		MapIndex: p.MapIndex, Key: p.XcomKey, Patterns: patterns(p.XcomKeyPattern),
	}, s.page(p.Limit, p.Offset, p.OrderBy))
	if err != nil {
		return nil, err
	}
	versions := s.versions()
	xcoms, err := conv.TryEach(rows, func(row models.XComView) (api.XCom, error) { return xcomOf(ctx, versions, row) })
	return api.GetXcomEntries200JSONResponse{XcomEntries: xcoms, TotalEntries: total}, err
}

// GetXcomEntry returns an XCom.
func (s *Server) GetXcomEntry(ctx context.Context, r api.GetXcomEntryRequestObject) (api.GetXcomEntryResponseObject, error) {
	if err := refuseUnbuilt(conv.Val(r.Params.Deserialize), "deserialize", "gives a value only as it is stored"); err != nil {
		return nil, err
	}
	key := instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex}
	out, err := s.entry(ctx, key, func(ti record.TaskInstance) (record.XCom, error) {
		return s.resources.XCom(ctx, ti, r.XcomKey, conv.Val(r.Params.Stringify))
	})
	return api.GetXcomEntry200JSONResponse(out), err
}

// CreateXcomEntry creates an XCom.
func (s *Server) CreateXcomEntry(ctx context.Context, r api.CreateXcomEntryRequestObject) (api.CreateXcomEntryResponseObject, error) {
	key := instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Body.MapIndex}
	out, err := s.entry(ctx, key, func(ti record.TaskInstance) (record.XCom, error) {
		return s.resources.CreateXCom(ctx, ti, r.Body.Key, r.Body.Value)
	})
	return api.CreateXcomEntry201JSONResponse(out), err
}

// UpdateXcomEntry changes the value of an XCom.
func (s *Server) UpdateXcomEntry(ctx context.Context, r api.UpdateXcomEntryRequestObject) (api.UpdateXcomEntryResponseObject, error) {
	key := instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Body.MapIndex}
	out, err := s.entry(ctx, key, func(ti record.TaskInstance) (record.XCom, error) {
		return s.resources.UpdateXCom(ctx, ti, r.XcomKey, r.Body.Value)
	})
	return api.UpdateXcomEntry200JSONResponse(out), err
}

// DeleteXcomEntry deletes an XCom.
func (s *Server) DeleteXcomEntry(ctx context.Context, r api.DeleteXcomEntryRequestObject) (api.DeleteXcomEntryResponseObject, error) {
	ti, err := s.findInstance(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex})
	if err != nil {
		return nil, err
	}
	return api.DeleteXcomEntry204Response{}, s.resources.DeleteXCom(ctx, ti.TaskInstance, r.XcomKey)
}

// entry finds a task instance, and answers with the XCom that act reads or writes for it.
func (s *Server) entry(ctx context.Context, key instanceKey, act func(record.TaskInstance) (record.XCom, error)) (api.XComEntry, error) {
	ti, err := s.findInstance(ctx, key)
	if err != nil {
		return api.XComEntry{}, err
	}
	xcom, err := act(ti.TaskInstance)
	if err != nil {
		return api.XComEntry{}, err
	}
	xcom.TaskID, xcom.MapIndex = ti.TaskID, ti.MapIndex
	row := models.XComView{XCom: xcom, DagID: ti.DagID, RunID: ti.RunID, RunDates: ti.RunDates, RunVersion: ti.RunVersion}
	described, err := xcomOf(ctx, s.versions(), row)
	return api.XComEntry{XCom: described, Value: json.RawMessage(xcom.Value)}, err
}

func xcomOf(ctx context.Context, versions versions, row models.XComView) (api.XCom, error) {
	version, err := versions.of(ctx, row.DagID, row.RunVersion)
	if err != nil {
		return api.XCom{}, err
	}
	return api.XCom{
		DagID: row.DagID, DagDisplayName: version.DagDisplayName, RunID: row.RunID,
		TaskID: row.TaskID, TaskDisplayName: version.taskDisplayName(row.TaskID), MapIndex: row.MapIndex, Key: row.Key,
		Timestamp: api.At(row.WrittenAt), RunAfter: api.At(row.RunAfter), LogicalDate: api.AtOrNil(row.LogicalDate),
	}, nil
}
