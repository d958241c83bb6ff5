package v2

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"net/http"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// GetLog reads the log of a try, as one JSON object or with a line for each message.
func (s *Server) GetLog(ctx context.Context, r api.GetLogRequestObject) (api.GetLogResponseObject, error) {
	media := server.Negotiate(ctx, server.MediaJSON, server.MediaNDJSON)
	if media == "" {
		return nil, server.Refuse(http.StatusNotAcceptable,
			"a log comes as %s or %s; name one of them in Accept", server.MediaJSON, server.MediaNDJSON)
	}
	ti, err := s.findInstance(ctx, instanceKey{r.DagID, r.DagRunID, r.TaskID, r.Params.MapIndex})
	switch {
	case err != nil:
		return nil, err
	case r.TryNumber == 0 && ti.TryNumber == 0: // Clients pass on the try_number of a task that has never run.
		return noticeOfNoLog(media), nil
	case r.TryNumber > ti.TryNumber:
		return nil, resources.NoSuchTry(r.TaskID, r.TryNumber, ti.TryNumber)
	}
	name := resources.LogName{DagID: r.DagID, RunID: r.DagRunID, TaskID: r.TaskID, MapIndex: ti.MapIndex, Try: r.TryNumber}
	log, err := s.resources.OpenLog(ctx, name, conv.Val(r.Params.Token))
	if err != nil {
		return nil, err
	}
	if media == server.MediaNDJSON {
		return logAsLines(ctx, log)
	}
	return logAnswer{media: media, Stream: func(out *server.EventWriter) error {
		return writeLogObject(ctx, out, log, conv.Val(r.Params.FullContent))
	}}, nil
}

// GetExternalLogURL answers as an Airflow whose logs are in no outside service.
func (s *Server) GetExternalLogURL(context.Context, api.GetExternalLogURLRequestObject) (api.GetExternalLogURLResponseObject, error) {
	return nil, server.Refuse(http.StatusBadRequest, "Baram keeps logs itself, so they have no outside address; read them at …/logs/TRY")
}

type logAnswer struct {
	server.Stream
	media, token string
}

func (a logAnswer) VisitGetLogResponse(w http.ResponseWriter) error {
	if a.token != "" {
		w.Header().Set("Airflow-Continuation-Token", a.token)
	}
	return a.RunAs(w, a.media)
}

func noticeOfNoLog(media string) logAnswer {
	text := `{"event":"The task has not run, so it has no log."}`
	if media == server.MediaJSON {
		text = `{"content":[` + text + `],"continuation_token":null}`
	}
	return logAnswer{media: media, Stream: func(out *server.EventWriter) error {
		out.AddText(text + "\n")
		return nil
	}}
}

// writeLogObject writes a page of a log, or all that there is for now.
func writeLogObject(ctx context.Context, out *server.EventWriter, log *resources.Log, whole bool) error {
	out.AddText(`{"content":[`)
	separator, token := "", "null"
	for {
		text, drained, err := log.ReadLines(ctx)
		if err != nil {
			return err
		}
		for line := range bytes.Lines(text) {
			out.AddText(separator)
			separator = ","
			if err := writeMessage(out, line); err != nil {
				return err
			}
		}
		if drained && log.IsOver {
			break
		}
		if drained || !whole {
			token = fmt.Sprintf("%q", log.Token())
			break
		}
	}
	out.AddText(`],"continuation_token":` + token + "}\n")
	return nil
}

// logAsLines answers with all that a log has for now. The token is a header, so the end of a log that still grows has to be
// found before any of it is sent.
func logAsLines(ctx context.Context, log *resources.Log) (answer logAnswer, err error) {
	answer.media = server.MediaNDJSON
	size := math.MaxInt
	if !log.IsOver {
		size, answer.token, err = measureLog(ctx, *log)
	}
	answer.Stream = func(out *server.EventWriter) error { return writeLogLines(ctx, out, log, size) }
	return answer, err
}

// measureLog returns how many bytes are left to read, and the token of the place after them.
func measureLog(ctx context.Context, log resources.Log) (size int, token string, err error) {
	for drained := false; !drained; {
		var text []byte
		text, drained, err = log.ReadLines(ctx)
		if err != nil {
			return 0, "", err
		}
		size += len(text)
	}
	return size, log.Token(), nil
}

// writeLogLines writes the messages in the next bytes of a log, up to size.
func writeLogLines(ctx context.Context, out *server.EventWriter, log *resources.Log, size int) error {
	for size > 0 {
		text, drained, err := log.ReadLines(ctx)
		if err != nil {
			return err
		}
		for line := range bytes.Lines(text[:min(len(text), size)]) {
			if err := writeMessage(out, line); err != nil {
				return err
			}
			out.AddText("\n")
		}
		if drained {
			break
		}
		size -= len(text)
	}
	return nil
}
