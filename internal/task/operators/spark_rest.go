package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	sparkPollInterval   = time.Second
	sparkRequestTimeout = 30 * time.Second
	// sparkMissedPolls is how many polls in a row may go unanswered, as in Airflow.
	sparkMissedPolls = 10
	maxSparkAnswer   = 1 << 20
)

// sparkAnswer is what a standalone master's REST server says of a driver.
type sparkAnswer struct {
	Success              bool
	DriverState, Message string
}

// awaitOverREST polls a standalone master until the driver has ended. spark-submit does not wait over REST, nor before Spark 3.1.
func (j *sparkJob) awaitOverREST(ctx context.Context, l *Launch) error {
	l.Logf("Waiting for %s to end", j.id)
	for missed := 0; j.mayRun(); {
		pause(ctx, sparkPollInterval)
		answer, err := j.askMasters(ctx, "GET", "status")
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			missed++
			if missed == sparkMissedPolls {
				return fmt.Errorf("cannot learn the state of the driver %s: %w", j.id, err)
			}
			continue
		case answer.DriverState != j.state:
			l.Logf("The driver is now %s", strings.TrimSpace(answer.DriverState+" "+answer.Message))
		}
		missed = 0
		j.state = answer.DriverState
	}
	return nil
}

// askMasters tries each master in turn, since one on standby knows no driver.
func (j *sparkJob) askMasters(ctx context.Context, method, action string) (sparkAnswer, error) {
	var failures []error
	for address := range strings.SplitSeq(strings.TrimPrefix(j.cluster.master, "spark://"), ",") {
		master := url.URL{Scheme: j.cluster.restScheme, Host: strings.TrimSuffix(address, "/")}
		if !j.overREST {
			master.Host = net.JoinHostPort(master.Hostname(), j.cluster.restPort)
		}
		answer, err := askSparkMaster(ctx, method, master.JoinPath("v1", "submissions", action, j.id).String())
		if err == nil {
			return answer, nil
		}
		failures = append(failures, fmt.Errorf("the master %s: %w", master.Host, err))
	}
	return sparkAnswer{}, errors.Join(failures...)
}

func askSparkMaster(ctx context.Context, method, address string) (answer sparkAnswer, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return answer, err
	}
	// Like spark-submit, this takes no proxy from the environment.
	client := http.Client{Timeout: sparkRequestTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, maxSparkAnswer)).Decode(&answer)
	switch {
	case err != nil:
		return answer, fmt.Errorf("it answered %s, and not in Spark's JSON", response.Status)
	case !answer.Success && answer.Message == "":
		return answer, errors.New("it does not know the driver")
	case !answer.Success:
		return answer, errors.New(answer.Message)
	}
	return answer, nil
}
