package python

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/airflowconf"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/tasksdk"
)

// defaultLookupSeconds is less than a worker waits for the server, which may be asking for it.
const defaultLookupSeconds = "60"

// What a secrets backend can be asked for.
const (
	forVariable   = "variable"
	forConnection = "connection"
	forSetting    = "setting"
)

// backendSettings is Airflow's section [secrets].
type backendSettings struct {
	// class is empty if the machine has no backend.
	class     string
	arguments string
	timeout   time.Duration
}

func readBackendSettings() (backendSettings, error) {
	class, err := airflowconf.Get("secrets", "backend")
	if class == "" {
		return backendSettings{}, err
	}
	arguments, argumentsErr := airflowconf.Get("secrets", "backend_kwargs")
	text, timeoutErr := airflowconf.Get("secrets", "lookup_timeout")
	seconds, err := strconv.ParseFloat(cmp.Or(text, defaultLookupSeconds), 64)
	if err != nil || math.IsNaN(seconds) || seconds <= 0 || seconds > time.Hour.Seconds() {
		return backendSettings{}, fmt.Errorf("the setting [secrets] lookup_timeout must be up to 3600 seconds, not %.40q", text)
	}
	return backendSettings{class, arguments, time.Duration(seconds * float64(time.Second))}, cmp.Or(argumentsErr, timeoutErr)
}

// backendQuestion is one lookup. Each has a fork of its own, so a backend keeps nothing stale, and one that hangs can be killed.
type backendQuestion struct {
	backendSettings
	kind, key string
	// others answers what the backend itself looks up, such as its own credentials.
	others Secrets
	masker *mask.Masker
}

// backendAnswer is the result of sdk/python/baram_sdk/runtime/backends.py.
type backendAnswer struct {
	Value json.RawMessage `json:"value"`
	Error string          `json:"error"`
	// Unfit tells that the class may be written for another Airflow, and Missing that it cannot be imported.
	Unfit   bool `json:"unfit"`
	Missing bool `json:"missing"`
}

// askBackend returns the backend's value, or protocol.ErrNotFound. Any other error is a refusal that names the backend.
func (r *Runtime) askBackend(ctx context.Context, q backendQuestion) (json.RawMessage, error) {
	q.masker = &mask.Masker{}
	answer, err := r.askFitRuntime(ctx, q)
	switch {
	case err != nil:
	case answer.Missing:
		err = fmt.Errorf("%s: install it for the interpreter of --python, or put it on PYTHONPATH or in $AIRFLOW_HOME/plugins; "+
			"an upload cannot hold it", answer.Error)
	case answer.Error != "":
		err = errors.New(answer.Error)
	case string(answer.Value) == "null":
		return nil, protocol.ErrNotFound
	default:
		return answer.Value, nil
	}
	q.masker.AddEnvironment(process.Environ())
	q.masker.AddVariable("", q.arguments)
	return nil, q.failure(q.masker.String(err.Error()))
}

func (q backendQuestion) failure(cause string) error {
	return refusal.New(protocol.ErrRefused, "the secrets backend %s failed to give the %s %q: %s", q.class, q.kind, q.key, cause)
}

// askFitRuntime prefers Baram's SDK, which starts far sooner than Airflow 3, and turns to that for a class which needs it.
func (r *Runtime) askFitRuntime(ctx context.Context, q backendQuestion) (answer backendAnswer, err error) {
	if !r.backendNeedsAirflow3.Load() {
		plain, err := r.prepare(ctx, "", r.plainEnvironment)
		if err != nil {
			return answer, err
		}
		answer, err = r.askIn(ctx, warmKey{plain, false}, q)
		if err != nil || !answer.Unfit {
			return answer, err
		}
	}
	own, err := r.configured(ctx)
	if err != nil || answer.Unfit && !canHost(own.airflow.airflow()) {
		return answer, err
	}
	hosted, err := r.askIn(ctx, warmKey{own, true}, q)
	if answer.Unfit && (err != nil || hosted.Missing) {
		return answer, nil //nolint:nilerr // The answer has the first error, which is the more telling.
	}
	r.backendNeedsAirflow3.Store(err == nil && !hosted.Unfit)
	return hosted, err
}

func (r *Runtime) askIn(ctx context.Context, e warmKey, q backendQuestion) (answer backendAnswer, err error) {
	tooSlow := fmt.Errorf("it gave no answer within [secrets] lookup_timeout, which is %s", q.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, q.timeout, tooSlow)
	defer cancel()
	empty, err := r.WriteFiles(nil)
	if err != nil {
		return answer, err
	}
	defer process.RemoveAll(empty) //nolint:errcheck // The supervisor removes what is left.

	// The backend's own lookups must not come back to it, nor take on the scope of the call that has led here.
	ctx = protocol.WithSecretScope(context.WithValue(ctx, backendOnlyKey{}, nil), protocol.SecretScope{PastBackend: true})
	none := func(context.Context, *Call) (any, error) { return nil, nil }
	job := Job{
		Kind: "secret", Airflow3: e.airflow3, Files: empty, Dir: empty, Output: &tail{},
		Details:  map[string]any{"question": q.kind, "key": q.key, "home": os.Getenv("AIRFLOW_HOME")},
		Calls:    secretCalls(q.others, q.masker).And(Calls{"backend_variable": none, "backend_connection": none, "backend_setting": none}),
		Messages: tasksdk.SecretHandlers(q.others, q.masker),
	}
	err = r.Run(ctx, e.Environment, job, &answer)
	return answer, err
}
