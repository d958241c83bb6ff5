package airflow3_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const ndjson = "application/x-ndjson"

// talkerDAG stops in the middle of a line, until the file that the conf names exists.
const talkerDAG = `
dag_id: talker
tasks:
  - task_id: talk
    operator: bash
    bash_command: printf 'one%s\nha' 1; until [ -e "{{ dag_run.conf.file }}" ]; do sleep 0.05; done; echo lf; echo done
  - {task_id: flood, operator: bash, upstream: [talk], do_xcom_push: false, bash_command: 'seq -f "바람%01000g" 5000'}
  - {task_id: each, operator: bash, upstream: [talk], expand: {bash_command: [echo a, exit 99, echo c]}}
`

func TestAPILogsAndWaiting(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		const run, talk = "/dags/talker/dagRuns/r", "/dags/talker/dagRuns/r/taskInstances/talk/logs/1"
		c, file := logIn(t, server), filepath.Join(t.TempDir(), "go")
		server.Upload(talkerDAG)
		c.call("POST /dags/talker/dagRuns", fmt.Sprintf(`{"dag_run_id": "r", "logical_date": null, "conf": {"file": %q}}`, file)).want(200)
		harness.Eventually(t, "the first line", func() bool { return strings.Contains(c.get(talk).Body, `{"event":"one1"}`) })

		early, earlyLines := c.get(talk).want(200), c.lines(talk).want(200, `{"event":"one1"}`+"\n")
		if strings.Contains(early.Body+earlyLines.Body, `"ha"`) {
			t.Errorf("half a line was sent: %s %s", early.Body, earlyLines.Body)
		}
		c.get(run+"/taskInstances/flood/logs/0").want(200, "has not run").has(`{"continuation_token": null}`)
		c.get(run + "/taskInstances/flood/logs/1").want(404)

		often, seldom := c.follow(run+"/wait?interval=1e-9&result=talk&result=each&result=flood"), c.follow(run+"/wait?interval=1e300")
		for _, states := range []*bufio.Reader{often, often, often, seldom} {
			if line, err := states.ReadString('\n'); line != `{"state":"running"}`+"\n" {
				t.Fatal(line, err)
			}
		}
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if rest, _ := io.ReadAll(often); !strings.HasSuffix(string(rest), `{"state":"success","results":{"each":["a","c"],"talk":"done"}}`+"\n") {
			t.Errorf("the wait ended with %s", rest)
		}
		if rest, _ := io.ReadAll(seldom); string(rest) != `{"state":"success"}`+"\n" {
			t.Errorf("the wait ended with %s", rest)
		}
		if media, ok := c.get(run + "/wait?interval=1").want(200).Header["Content-Type"]; ok {
			t.Errorf("Airflow's Python client cannot read %s", media)
		}

		c.get(talk + "?token=" + early.String("continuation_token")).want(200).
			has(`{"content.0": {"event": "half"}, "content.1": {"event": "done"}, "continuation_token": null}`)
		rest := c.lines(talk + "?token=" + earlyLines.Header.Get("Airflow-Continuation-Token")).want(200)
		if !strings.HasPrefix(rest.Body, `{"event":"half"}`+"\n") || rest.Header.Get("Airflow-Continuation-Token") != "" {
			t.Errorf("the rest is %s, with %v", rest.Body, rest.Header)
		}
		c.get(talk).want(200, `{"timestamp":"2`).has(`{"content.0.level": "info"}`)
		c.get(run+"/taskInstances/each/logs/1?map_index=2").want(200, `{"event":"c"}`)
		testLongLog(c, run+"/taskInstances/flood/logs/1")
		testLogRefusals(c, run)
	})
}

func testLongLog(c client, path string) {
	var pages []string
	for token, more := "", true; more; {
		page := c.get(path + "?token=" + token).want(200)
		pages = append(pages, strings.Trim(page.at("content"), "[]"))
		token, more = page.Object["continuation_token"].(string)
	}
	whole := c.get(path + "?full_content=true").want(200).has(`{"continuation_token": null}`).at("content")
	if len(pages) < 2 || "["+strings.Trim(strings.Join(pages, ","), ",")+"]" != whole || strings.Count(whole, `{"event":"바람0`) != 5000 {
		c.t.Errorf("%d pages do not make up the full content, or that lacks lines", len(pages))
	}
	lines := strings.ReplaceAll(strings.TrimSpace(c.lines(path).want(200).Body), "\n", ",")
	if encode(decode([]byte("["+lines+"]"))) != whole {
		c.t.Error("the lines are not the full content")
	}
}

func testLogRefusals(c client, run string) {
	talk := run + "/taskInstances/talk/logs/"
	c.sendAtRoot(http.MethodGet, root+talk+"1", nil, "Accept", "text/plain").want(406)
	c.get(talk+"1?token=x").want(400, "token")
	c.get(talk + "1?token=eyJwIjo0Mjk0OTY3Mjk1fQ").want(200) // A place far past the end.
	c.get(talk + "2147483647").want(404)
	c.get(talk + "1?map_index=2147483647").want(404)
	c.get(run + "/wait?interval=NaN").want(422)
	c.get(run+"/wait?interval=1&result=unknown").want(200, `{"state":"success"}`)
	c.get(run+"/taskInstances/talk/externalLogUrl/1").want(400, "keeps logs itself")
}

func (c client) lines(path string) reply {
	c.t.Helper()
	return c.sendAtRoot(http.MethodGet, root+path, nil, "Accept", ndjson)
}

// follow returns the body of an answer while it is being sent.
func (c client) follow(path string) *bufio.Reader {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, c.server.URL+root+path, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := (&http.Client{Timeout: harness.Patience}).Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { response.Body.Close() })
	if media := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || media != ndjson {
		c.t.Fatalf("%s: %s, as %s", path, response.Status, media)
	}
	return bufio.NewReader(response.Body)
}
