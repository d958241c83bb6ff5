package v1

import (
	"encoding/base64"
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
)

// sendFiles posts pairs of a path and its content.
func (h *harness) sendFiles(query string, pairs ...string) reply {
	h.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for i := 0; i < len(pairs); i += 2 {
		part, _ := form.CreateFormFile("file", pairs[i])
		_, _ = io.WriteString(part, pairs[i+1])
	}
	_ = form.Close()
	return h.with("Content-Type", form.FormDataContentType()).post("/dags"+query, body.String())
}

func (h *harness) putYAML(path, document string) reply {
	h.t.Helper()
	return h.with("Content-Type", server.MediaYAML).do("PUT", "/dags/"+path, document)
}

func echoing(dagID, word string) string {
	return fmt.Sprintf("dag_id: %s\ntasks:\n  - {task_id: say, operator: bash, bash_command: echo %s}\n", dagID, word)
}

func fileToken(dagID string) string { return base64.RawURLEncoding.EncodeToString([]byte(dagID)) }

func TestOnlyAChangeMakesAVersion(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		send := func(word, helper string) reply {
			return h.sendFiles("", "a.yaml", echoing("a", word), "team/b.yaml", echoing("b", "b"), "sql/x.sql", helper).want(200)
		}
		send("one", "1").has("dags.*.dag_id", "a b", "dags.*.version", "1 1", "dags.*.is_paused", "false false", "warnings", "[]")
		send("one", "1").has("dags.*.version", "1 1", "dags.*.changed", "false false")
		send("two", "1").has("dags.*.version", "2 1", "dags.*.changed", "true false")
		send("two", "2").has("dags.*.version", "3 2")

		h.get("/dags/a/versions").has("versions.*.version", "3 2 1", "versions.0.uploaded_by", "admin", "versions.0.bundle", "default")
		h.get("/dags/a/versions?order_by=version&limit=1&offset=1").has("versions.*.version", "2", "total_entries", "3")
		h.get("/dags/a/versions/1").has("document.tasks.0.bash_command", "echo one", "files.*.path", "sql/x.sql", "files.0.sha256", record.Hash([]byte("1")))
		h.get("/dags/a/versions/2/diff").want(200, `-      \"bash_command\": \"echo one\"\n+      \"bash_command\": \"echo two\"`).has("files.*.path", "a.yaml")
		if diff := h.get("/dags/a/versions/2/diff").at("source_diff"); !regexp.MustCompile(`(?s)\n-[^\n]*echo one.*\n\+[^\n]*echo two`).MatchString(diff) {
			t.Errorf("source_diff is %q", diff)
		}
		h.get("/dags/a/versions/3/diff").has("diff", "", "source_diff", "", "files.*.path", "sql/x.sql", "files.*.change", "changed")
		h.get("/dags/a/versions/3/diff?from_version=0").has("files.*.change", "added added")
		for _, path := range []string{"c/versions", "c/versions/1", "a/versions/4", "a/versions/0/diff", "a/versions/1/diff?from_version=9"} {
			h.get("/dags/" + path).want(404)
		}

		h.post("/dags/a/versions/1/rollback", "").has("version", "4", "changed", "true")
		h.get("/dags/a/versions/4/diff?from_version=1").has("diff", "", "files", "[]")
		h.post("/dags/a/versions/1/rollback", "").has("version", "4", "changed", "false")
		h.post("/dags/a/versions/9/rollback", "").want(404, "no version 9")
		h.get("/eventLogs?event=api.upload_dags&limit=1").want(200, `dag_ids\":[\"a\",\"b\"]`)
	})
}

func TestABadUploadNamesThePlaceAndChangesNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.putYAML("d", echoing("d", "good")).want(200)
		const head = "dag_id: d\ndefault_args: {operator: empty}\ntasks:\n"
		for document, want := range map[string]string{
			head + "- {task_id: a, upstream: b}\n- {task_id: b, upstream: a}": "d.yaml:4:26: these tasks form a cycle, so none could start: a -> b -> a",
			head + "- {task_id: load}\n- {task_id: b, upstream: [laod]}":      `d.yaml:5:27: task "b": upstream "laod" is not a task of this DAG; did you mean "load"?`,
			head + "- {task_id: a}\n- {task_id: a}":                           `d.yaml:5:13: task "a": the task_id is used twice: it is also on line 4`,
			head + "- {task_id: a, retrys: 1}":                                `d.yaml:4:16: task "a": unknown key "retrys" for operator empty; did you mean "retries"?`,
			head + "- {task_id: a, retry_delay: soon}":                        `d.yaml:4:29: task "a": retry_delay: "soon" is not a duration`,
			head + "- {task_id: a, operator: bash, bash_command: '{{ ds'}":    `d.yaml:4:46: task "a": the template in bash_command: line 1, column 1: {{ has no matching }}`,
			"\n": "d.yaml: the file is empty",
		} {
			h.putYAML("d", document).want(400, want).has("errors.*.file", "d.yaml")
			h.sendFiles("", "d.yaml", document).want(400, want)
		}
		h.sendFiles("", "new.yaml", echoing("new", "x"), "d.yaml", head+"- {task_id: a, retrys: 1, pol: p}").want(400).
			has("errors.*.line", "4 4", "errors.*.column", "16 27")
		h.sendFiles("", "d.yaml", "").want(400, "the file is empty")
		h.sendFiles("", "../d.yaml", echoing("d", "x")).want(400, "leads out of the upload")
		h.putYAML("d", "").want(400, "the body is empty")
		h.putYAML("d", echoing("other", "x")).want(400, `the dag_id is "other", but the URL names "d"`)
		h.with("Content-Type", "application/x-www-form-urlencoded").do("PUT", "/dags/d", echoing("d", "x")).want(415, server.MediaYAML)
		h.post("/dags", "{}").want(415, server.MediaMultipart)

		large := echoing("d", "large") + "#" + strings.Repeat("x", 4096)
		h.putYAML("d?dry_run=true", large[:4096]).want(200)
		h.putYAML("d", large[:4097]).want(413, "4096 bytes")
		h.sendFiles("", "d.yaml", large).want(413, "4096 bytes")

		h.get("/dags/d/versions").has("total_entries", "1")
		h.get("/dags/new/versions").want(404)
	}, func(c *server.Config) { c.Limits.UploadBytes = 4096 })
}

func TestPutKeepsFilesAndHonoursIfMatch(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.with("If-Match", "*").putYAML("d", echoing("d", "x")).want(412, "does not exist")
		h.sendFiles("?bundle=sales", "etl/d.yml", echoing("d", "one"), "etl/run.sh", "echo {{ ds }}").want(200)
		script := `{"dag_id": "d", "tasks": [{"task_id": "t", "operator": "bash", "bash_command": "run.sh"}]}`
		if tag := h.with("If-Match", `"1"`).do("PUT", "/dags/d", script).want(200).header.Get("ETag"); tag != `"2"` {
			t.Errorf("ETag %s", tag)
		}
		h.get("/dags/d/versions/2").has("bundle", "sales", "fileloc", "etl/d.yml", "files.*.path", "etl/run.sh")
		h.with("If-Match", `"1"`).putYAML("d", echoing("d", "late")).want(412, "is at version 2")
		h.with("If-Match", `"1", W/"2"`).putYAML("d", echoing("d", "three")).has("dags.0.version", "3")

		race := func(client *harness, round string) (won int) {
			statuses := make([]int, 8)
			var group sync.WaitGroup
			for i := range statuses {
				group.Go(func() { statuses[i] = client.putYAML("d", echoing("d", fmt.Sprint(round, i))).status })
			}
			group.Wait()
			for _, status := range statuses {
				if status == 200 {
					won++
				} else if status != 412 {
					t.Errorf("status %d", status)
				}
			}
			return won
		}
		if guarded, free := race(h.with("If-Match", `"3"`), "guarded"), race(h, "free"); guarded != 1 || free != 8 {
			t.Errorf("of 8 at once, %d won with If-Match and %d without", guarded, free)
		}
		h.get("/dags/d/versions").has("total_entries", "12")
	})
}

func TestBundlesOwnTheirDAGs(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		a, b, c := echoing("a", "x"), echoing("b", "x"), echoing("c", "x")
		h.sendFiles("?bundle=one&paused=true", "a.yaml", a, "b.yaml", b, "c.yaml", c).has("dags.*.is_paused", "true true true")
		h.sendFiles("?bundle=two", "a.yaml", a).want(409, "one", "force")
		h.putYAML("a?bundle=two", a).want(409)
		h.sendFiles("?bundle=two&force=true", "a.yaml", a).want(200)
		h.get("/dags/a/versions/1").has("bundle", "two")

		h.sendFiles("?prune=true", "b.yaml", b).want(400, "prune needs a bundle")
		h.sendFiles("?bundle=dags-folder", "b.yaml", b).want(400, "synced folder")
		h.sendFiles("?bundle=a+b", "b.yaml", b).want(400, "cannot name a bundle")
		confined := h.asToken("Op", "b*")
		confined.sendFiles("?bundle=one", "b.yaml", b, "c.yaml", c).want(403, `not for DAG "c"`)
		confined.sendFiles("?bundle=one&prune=true", "b.yaml", b).has("deactivated", "[]")
		confined.get("/dagSources/" + fileToken("c")).want(403)
		confined.do("PUT", "/parseDagFile/"+fileToken("c"), "").want(403)

		h.sendFiles("?bundle=one&prune=true", "b.yaml", b, "c.yaml", "").want(400, "c.yaml: the file is empty")
		h.sendFiles("?bundle=one&prune=true&dry_run=true", "b.yaml", b).has("deactivated", `["c"]`)
		h.sendFiles("?bundle=one&prune=true", "b.yaml", b).has("deactivated", `["c"]`, "dags.0.is_paused", "true")
		h.do("PUT", "/parseDagFile/"+fileToken("c"), "").want(409, "inactive")
		h.sendFiles("?bundle=one", "c.yaml", c).has("dags.0.version", "1")
		h.do("PUT", "/parseDagFile/"+fileToken("c"), "").want(201)
		h.get("/dags/c/versions").has("total_entries", "1")
	})
}

func TestADryRunShowsThePlanAndStoresNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.putYAML("d", echoing("d", "one")).want(200)
		stored := func() (blobs int64) {
			h.cfg.Store.Read(t.Context()).Model(&models.Blob{}).Count(&blobs)
			return blobs
		}
		before, start := stored(), time.Now().UTC().Add(-84*time.Hour).Truncate(time.Second)
		scheduled := echoing("d", "two") + "schedule: {every: 1d}\ncatchup: true\nstart_date: " + start.Format(time.RFC3339)
		h.sendFiles("?dry_run=true", "d.yaml", scheduled, "helper.txt", "new").want(200, `+      \"bash_command\": \"echo two\"`).has(
			"dry_run", "true", "dags.0.version", "2", "dags.0.changed", "true", "dags.0.catchup_runs", "3",
			"dags.0.next_runs.0.run_after", start.Add(24*time.Hour).Format("2006-01-02T15:04:05+00:00"))
		h.putYAML("d?dry_run=true", echoing("d", "one")).has("dags.0.changed", "false", "dags.0.diff", "", "dags.0.next_runs", "[]")
		h.putYAML("new?dry_run=true", echoing("new", "x")).has("dags.0.version", "1")
		h.get("/dags/new/versions").want(404)
		h.get("/dags/d/versions").has("total_entries", "1")
		if after := stored(); after != before || before == 0 {
			t.Errorf("%d blobs became %d", before, after)
		}
	})
}

func TestSourcesAndCallbackSecrets(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		plain := "# 서울\r\n" + echoing("d", "x") + "on_failure_callback: {url: 'http://127.0.0.1:9/s3cret', headers: {Key: s3cret}}\n"
		h.putYAML("d", "\ufeff"+plain).want(200)
		source, viewer := "/dagSources/"+fileToken("d"), h.asToken("Viewer", "")
		if got := h.get(source).want(200).body; got != plain {
			t.Errorf("source %q", got)
		}
		h.with("Accept", server.MediaJSON).get(source).has("content", plain)
		h.with("Accept", "image/png").get(source).want(406)
		for _, token := range []string{"!", fileToken("other"), fileToken("\x00"), fileToken("\xff")} {
			h.get("/dagSources/" + token).want(404)
		}
		viewer.get(source).want(200, "# 서울")
		for _, document := range []string{plain, strings.Replace(plain, "Key: s3cret", `Key: "s3cret\x21"`, 1)} {
			h.putYAML("d", document).want(200)
			for _, path := range []string{source, "/dags/d/versions/1", "/dags/d/versions/1/diff"} {
				h.get(path).want(200, "s3cret")
				if body := viewer.get(path).want(200, "***").body; strings.Contains(body, "s3cret") {
					t.Errorf("%s shows a Viewer %s", path, body)
				}
			}
		}
	})
}

func TestTheExampleUploadsAndEditorsGetTheSchema(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		example, err := os.ReadFile("../../examples/etl.yaml")
		if err != nil {
			t.Fatal(err)
		}
		h.sendFiles("", "etl.yaml", string(example)).has("dags.0.dag_id", "etl", "warnings", "[]")
		h.anonymous().send("GET", "/dag.schema.json", "").has("properties.catchup.type", "boolean")
	})
}
