//go:build airflow3

package airflow3_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/airflowtest"
)

// testdata/sequence/README.md has the format of the sequence.

var sequenceFolder = harness.Root("e2e", "airflow3", "testdata", "sequence")

// answer is what a server has said to one call.
type answer struct {
	Status int
	Body   string
}

// caller makes a call as client.call does.
type caller func(request, body string) answer

// part is one file of the sequence.
type part struct {
	name, calls, dags string
}

func TestAirflow3Sequence(t *testing.T) {
	t.Parallel()
	parts := readParts(t)
	server := harness.Start(t, harness.Options{
		Flags: []string{"--python", airflowtest.Python(t), "--dags-folder", sequenceFolder, "--dags-folder-airflow", "3"},
		Env:   []string{"AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=600", "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION=true"},
	})
	baram := logIn(t, server)
	baram.until("/dags/monitoring_work", `{"is_paused": true}`) // The folder's files are stored together.
	airflow := sync.OnceValue(func() string { return airflowtest.Serve(t, airflowtest.Python(t), sequenceFolder).URL })

	for _, p := range parts {
		t.Run(p.name, func(t *testing.T) {
			wanted := p.airflowsAnswers(t, airflow)
			c := baram.in(t)
			got := p.play(t, func(request, body string) answer {
				reply := c.call(request, body)
				return answer{reply.Status, reply.Body}
			})
			p.compare(t, got, wanted)
		})
	}
}

func readParts(t *testing.T) (parts []part) {
	paths, _ := filepath.Glob(sequenceFolder + "/*.calls")
	for _, path := range paths {
		calls, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stem := strings.TrimSuffix(path, ".calls")
		dags, _ := os.ReadFile(stem + ".py") // Not every part has DAGs.
		parts = append(parts, part{filepath.Base(stem), string(calls), string(dags)})
	}
	if len(parts) == 0 {
		t.Fatal("the sequence has no parts")
	}
	return parts
}

var (
	continuation = regexp.MustCompile(`\n +`)
	// remark matches the lines that change nothing on a server.
	remark = regexp.MustCompile(`^(#|differs |throughout |$)`)
)

func (p part) lines() []string {
	return strings.Split(continuation.ReplaceAllString(p.calls, " "), "\n")
}

func (p part) steps() (steps []string) {
	for _, line := range p.lines() {
		if !remark.MatchString(line) {
			steps = append(steps, line)
		}
	}
	return steps
}

// play returns the answer to each call.
func (p part) play(t *testing.T, call caller) (answers []answer) {
	saved := map[string]string{}
	for _, step := range p.steps() {
		verb, rest, _ := strings.Cut(string(fill([]byte(step), saved)), " ")
		subject, argument, _ := strings.Cut(rest, " ")
		switch verb {
		case "save":
			saved[subject] = encode(pick(decode([]byte(answers[len(answers)-1].Body)), argument))
		case "until":
			harness.Eventually(t, step, func() bool {
				time.Sleep(200 * time.Millisecond)
				last := call("GET "+subject, "")
				return last.Status == http.StatusOK && reply{Response: harness.Response{Body: last.Body}}.differences(argument) == ""
			})
		default:
			answers = append(answers, call(verb+" "+subject, argument))
		}
	}
	return answers
}

// airflowsAnswers plays the part on Airflow, unless that has been done before.
func (p part) airflowsAnswers(t *testing.T, airflow func() string) (answers []answer) {
	pinned, err := os.ReadFile(harness.Root("testkit", "airflowtest", "requirements.txt"))
	if err != nil {
		t.Fatal(err)
	}
	key := sha256.Sum256(fmt.Append(pinned, os.Getenv("BARAM_TEST_AIRFLOW3"), p.steps(), p.dags))
	path := harness.Root(".tools", "answers", fmt.Sprintf("%s-%x.json", p.name, key[:8]))
	kept, err := os.ReadFile(path)
	if err == nil && os.Getenv("CI") == "" && json.Unmarshal(kept, &answers) == nil {
		return answers
	}

	answers = p.play(t, callerOfAirflow(t, airflow()))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(encode(answers)), 0o600); err != nil {
		t.Fatal(err)
	}
	return answers
}

func callerOfAirflow(t *testing.T, url string) caller {
	send := func(method, path, body, token string) answer {
		request, err := http.NewRequestWithContext(t.Context(), method, url+path, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		request.Close = true // Airflow closes idle connections soon, and a POST on such a one is not sent again.
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		if err != nil {
			t.Fatal(err)
		}
		return answer{response.StatusCode, string(text)}
	}
	login := send(http.MethodPost, "/auth/token", encode(harness.Object{"username": "admin", "password": airflowtest.Password}), "")
	token := fmt.Sprint(pick(decode([]byte(login.Body)), "access_token"))
	return func(request, body string) answer {
		method, path, _ := strings.Cut(request, " ")
		got := send(method, root+path, body, token)
		// On SQLite a call fails, and changes nothing, if it meets a write of the scheduler's.
		for tries := 1; tries < 10 && got.Status == http.StatusInternalServerError; tries++ {
			time.Sleep(300 * time.Millisecond)
			got = send(method, root+path, body, token)
		}
		return got
	}
}
