package v1

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

const (
	logPageBytes = 1 << 20
	logBatch     = 16 // chunks a query
	// logPoll is how often a followed log is read again. Output does not pass through the scheduler, so the hub knows
	// only when the try starts and ends.
	logPoll = 250 * time.Millisecond
)

// logPlace is a place in a log: after a chunk, less the bytes of a character that the chunk cut in two.
type logPlace struct {
	Round int32  `json:"r"`
	Seq   int32  `json:"s"`
	Held  []byte `json:"h,omitempty"`
}

func (p logPlace) token() string {
	encoded, _ := json.Marshal(p) // Numbers and bytes always encode.
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func logPlaceOf(token string) (place logPlace, err error) {
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	if token != "" && (err != nil || json.Unmarshal(decoded, &place) != nil) {
		return place, server.Refuse(http.StatusBadRequest, "the token is not one that this API gave; leave it out to read from the start")
	}
	return place, nil
}

// logReader reads the log of one try, which may have yet to start.
type logReader struct {
	store     *models.Store
	of        instanceKey
	try       int
	place     logPlace
	attemptID string
	over      bool // the try will write no more
}

// refresh learns how the try stands. It comes before reading, so that over vouches for all that is read after it.
func (l *logReader) refresh(ctx context.Context) error {
	db := l.store.Read(ctx)
	ti, err := models.FindInstanceView(db, l.of.dagID, l.of.runID, l.of.taskID, l.of.mapIndex)
	if err != nil {
		return err
	}
	tries, err := models.ListTries(db, ti.TaskInstance)
	if err != nil {
		return err
	}
	switch i := slices.IndexFunc(tries, func(a record.Attempt) bool { return a.TryNumber == l.try }); {
	case i >= 0:
		l.attemptID, l.over = tries[i].ID, tries[i].State.Final() && !tries[i].Live
	case l.try >= 1 && l.try <= ti.TryNumber: // An empty task has tries, but no attempts.
		l.over = true
	case l.try != ti.TryNumber+1 || ti.State.Final():
		return server.Refuse(http.StatusNotFound, "task %q has no try %d; tries count from 1, and it has had %d", l.of.taskID, l.try,
			ti.TryNumber)
	}
	return nil
}

// read returns the text that follows the place, about a page at most, and whether that is all there is for now.
func (l *logReader) read(ctx context.Context) (text []byte, drained bool, err error) {
	text, drained = l.place.Held, l.attemptID == ""
	for !drained && len(text) < logPageBytes {
		chunks, err := l.store.ReadLog(ctx, l.attemptID, int(l.place.Round), int(l.place.Seq), logBatch)
		if err != nil {
			return nil, false, err
		}
		for _, chunk := range chunks {
			text = append(text, chunk.Content...)
			l.place.Round, l.place.Seq = int32(chunk.Round), int32(chunk.Seq) //nolint:gosec // The columns have 32 bits.
		}
		drained = len(chunks) < logBatch
	}
	whole := len(text)
	for i := max(0, len(text)-utf8.UTFMax+1); i < len(text) && (!drained || !l.over); i++ {
		if !utf8.FullRune(text[i:]) {
			whole = i
			break
		}
	}
	l.place.Held = slices.Clone(text[whole:])
	return text[:whole], drained, nil
}

// GetLog reads or follows the log of a try.
func (s *Server) GetLog(ctx context.Context, r api.GetLogRequestObject) (api.GetLogResponseObject, error) {
	p := r.Params
	place, err := logPlaceOf(conv.ValOr(p.LastEventID, conv.Val(p.Token)))
	if err != nil {
		return nil, err
	}
	log := &logReader{
		store: s.cfg.Store, of: keyOf(r.DagID, r.DagRunID, r.TaskID, conv.ValOr(p.MapIndex, -1)), try: r.TaskTryNumber, place: place,
	}
	if err := log.refresh(ctx); err != nil {
		return nil, err
	}
	if conv.Val(p.Follow) {
		return stream(func(out *server.EventWriter) error { return s.followLog(ctx, log, out) }), nil
	}
	// As in Airflow: text for */*, which curl sends, and JSON when there is no Accept header or it fits neither.
	if server.RequestHeader(ctx).Get("Accept") != "" && server.Negotiate(ctx, server.MediaText, server.MediaJSON) == server.MediaText {
		return textLog(func() ([]byte, bool, error) { return log.read(ctx) }), nil
	}
	var content []byte
	for {
		text, drained, err := log.read(ctx)
		if err != nil {
			return nil, err
		}
		content = append(content, text...)
		if drained || !conv.Val(p.FullContent) {
			return api.GetLog200JSONResponse{
				Content: string(content), ContinuationToken: log.place.token(), EndOfLog: drained && log.over,
			}, nil
		}
	}
}

// textLog sends a log page by page, so that a large one is never whole in memory.
type textLog func() (text []byte, drained bool, err error)

func (read textLog) VisitGetLogResponse(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", server.MediaText+"; charset=utf-8")
	for {
		text, drained, err := read()
		if err == nil {
			_, err = w.Write(text)
		}
		if err != nil || drained {
			return err
		}
	}
}

func (s *Server) followLog(ctx context.Context, log *logReader, out *server.EventWriter) error {
	changed, stop := s.cfg.Hub.Watch(server.Subject{DagID: log.of.dagID, RunID: log.of.runID, TaskID: log.of.taskID})
	defer stop()
	poll := time.NewTicker(logPoll)
	defer poll.Stop()
	out.AddLine(": following")
	for {
		err := log.refresh(ctx)
		if server.IsRefused(err) || errors.Is(err, refusal.ErrNotFound) {
			log.over = true // The task was skipped before the try began, or its run was deleted.
		} else if err != nil {
			return err
		}
		text, drained, err := log.read(ctx)
		if err == nil && len(text) > 0 {
			err = out.Add(log.place.token(), "log", api.LogChunk{Content: string(text)})
		}
		switch {
		case err != nil:
		case !drained:
			err = out.Flush()
		case log.over:
			return out.Add(log.place.token(), "end", struct{}{})
		default:
			err = out.Sleep(ctx, s.cfg.Hub, changed, poll.C)
		}
		if err != nil {
			return err
		}
	}
}
