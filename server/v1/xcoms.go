package v1

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strings"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
)

// GetXcomEntries lists XComs, without their values.
func (s *Server) GetXcomEntries(ctx context.Context, r api.GetXcomEntriesRequestObject) (api.GetXcomEntriesResponseObject, error) {
	rows, total, err := models.ListXComEntries(s.cfg.Store.Read(ctx), models.XComFilter{
		Globs: server.DAGGlobs(ctx), DagIDs: unlessWildcard(r.DagID), RunIDs: unlessWildcard(r.DagRunID), TaskIDs: unlessWildcard(r.TaskID),
		MapIndex: r.Params.MapIndex, Key: r.Params.XcomKey,
	}, s.page(r.Params.Limit, r.Params.Offset, nil))
	return api.GetXcomEntries200JSONResponse{TotalEntries: total, XcomEntries: each(rows, func(x models.XComView) api.XComCollectionItem {
		return api.XComCollectionItem{
			DagID: x.DagID, DagRunID: x.RunID, TaskID: x.TaskID, MapIndex: x.MapIndex, Key: x.Key,
			Timestamp: api.At(x.WrittenAt), ExecutionDate: api.At(x.Date()),
		}
	})}, err
}

// GetXcomEntry returns an XCom.
func (s *Server) GetXcomEntry(ctx context.Context, r api.GetXcomEntryRequestObject) (api.GetXcomEntryResponseObject, error) {
	ti, err := s.findInstance(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, valOr(r.Params.MapIndex, -1)))
	if err != nil {
		return nil, err
	}
	size, err := models.XComEntrySize(s.cfg.Store.Read(ctx), ti.TaskInstance, r.XcomKey)
	if err == nil {
		err = server.Reserve(ctx, size)
	}
	if err != nil {
		return nil, err
	}
	xcom, err := models.FindXComEntry(s.cfg.Store.Read(ctx), ti.TaskInstance, r.XcomKey)
	if err != nil {
		return nil, err
	}
	out := xcomOf(ti, xcom)
	if valOr(r.Params.Stringify, true) {
		out.Value, err = stringify(out.Value)
	}
	return api.GetXcomEntry200JSONResponse(out), err
}

// printValue is a template because the engine already prints values as Python does. Its source is constant, and parses.
var printValue, _ = new(jinja.Env).Parse("{{ value }}")

// stringify turns a JSON value into a JSON string of Python's str of it. Null stays null, as in Airflow.
func stringify(value json.RawMessage) (json.RawMessage, error) {
	if value[0] == '"' || string(value) == "null" {
		return value, nil
	}
	parts, err := printValue.Render(&jinja.Session{
		MaxOutput: math.MaxInt32,
		Lookup:    func(s *jinja.Session, _ string) (jinja.Value, bool) { return s.FromJSON(value), true },
	})
	if err != nil {
		return nil, server.Refuse(
			http.StatusBadRequest,
			"the value is too large or too deep to print as Python would; ask with stringify=false",
		)
	}
	return json.Marshal(strings.Join(each(parts, func(part jinja.Part) string { return part.Text }), ""))
}

// PostXcomEntry creates an XCom.
func (s *Server) PostXcomEntry(ctx context.Context, r api.PostXcomEntryRequestObject) (api.PostXcomEntryResponseObject, error) {
	// A task may push such a key, as in Airflow: other tasks pull it without a URL, and it is deleted with its run.
	if err := refusal.CheckNewName("an XCom's key", r.Body.Key); err != nil {
		return nil, err
	}
	out, err := s.writeXCom(
		ctx,
		keyOf(r.DagID, r.DagRunID, r.TaskID, valOr(r.Body.MapIndex, -1)),
		r.Body.Key,
		r.Body.Value,
		models.CreateXComEntry,
	)
	return api.PostXcomEntry201JSONResponse(out), err
}

// PatchXcomEntry changes the value of an XCom.
func (s *Server) PatchXcomEntry(ctx context.Context, r api.PatchXcomEntryRequestObject) (api.PatchXcomEntryResponseObject, error) {
	out, err := s.writeXCom(
		ctx,
		keyOf(r.DagID, r.DagRunID, r.TaskID, valOr(r.Body.MapIndex, -1)),
		r.XcomKey,
		r.Body.Value,
		models.UpdateXComEntry,
	)
	return api.PatchXcomEntry200JSONResponse(out), err
}

func (s *Server) writeXCom(ctx context.Context, of instanceKey, key string, value json.RawMessage,
	write func(*gorm.DB, record.TaskInstance, record.XCom) error,
) (api.XCom, error) {
	if limit := s.cfg.Limits.XComBytes; int64(len(value)) > limit {
		return api.XCom{}, server.Refuse(http.StatusRequestEntityTooLarge,
			"the value has %d bytes, and an XCom may have %d; store the data elsewhere and pass its address", len(value), limit)
	}
	xcom, err := record.NewXCom(key, value)
	if err == nil {
		err = s.cfg.Store.CheckSize("the value", len(xcom.Value))
	}
	if err != nil {
		return api.XCom{}, err
	}
	ti, err := s.findInstance(ctx, of)
	if err != nil {
		return api.XCom{}, err
	}
	return xcomOf(ti, xcom), s.cfg.Store.Write(ctx, func(tx *gorm.DB) error { return write(tx, ti.TaskInstance, xcom) })
}

// DeleteXcomEntry deletes an XCom.
func (s *Server) DeleteXcomEntry(ctx context.Context, r api.DeleteXcomEntryRequestObject) (api.DeleteXcomEntryResponseObject, error) {
	ti, err := s.findInstance(ctx, keyOf(r.DagID, r.DagRunID, r.TaskID, valOr(r.Params.MapIndex, -1)))
	if err != nil {
		return nil, err
	}
	return api.DeleteXcomEntry204Response{},
		s.cfg.Store.Write(ctx, func(tx *gorm.DB) error { return models.DeleteXComEntry(tx, ti.TaskInstance, r.XcomKey) })
}

func xcomOf(ti models.InstanceView, xcom record.XCom) api.XCom {
	return api.XCom{
		DagID: ti.DagID, DagRunID: ti.RunID, TaskID: ti.TaskID, MapIndex: ti.MapIndex, Key: xcom.Key,
		Timestamp: api.At(xcom.WrittenAt), ExecutionDate: api.At(ti.Date()), Value: json.RawMessage(xcom.Value),
	}
}
