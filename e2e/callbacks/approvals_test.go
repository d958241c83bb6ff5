package callbacks

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const release = `
dag_id: release
tasks:
  - {task_id: ask, operator: approval, subject: 'Ship {{ dag_run.conf.what }}?', assigned_users: admin, timeout: 1h}
  - {task_id: ship, operator: bash, upstream: ask, bash_command: "echo {{ ti.xcom_pull('ask').responded_by_user.name }}"}
`

func TestAQuestionIsAnnouncedOnceAndOutlastsKill9(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		hook, slack := listen(t, nil), listen(t, nil)
		types := []string{"task.awaiting_input"}
		s.Must(http.MethodPost, "/webhooks", harness.Object{"url": hook.URL, "types": types})
		s.Must(http.MethodPost, "/webhooks", harness.Object{"url": slack.URL, "types": types, "format": "slack"})
		s.Upload(release)
		run := s.Trigger("release", `{"dag_run_id": "a+b:c", "conf": {"what": "<!channel>"}}`)

		var event struct {
			Data struct{ Approval harness.Object }
		}
		if err := json.Unmarshal([]byte(hook.await(1)[0].Body), &event); err != nil {
			t.Fatal(err)
		}
		question := event.Data.Approval
		page := s.URL + "/dags/release/grid?dag_run_id=a%2Bb%3Ac&task_id=ask&try_number=1"
		got := fmt.Sprintln(question["subject"], question["options"], question["assigned_users"], question["url"])
		if got != "Ship <!channel>? [Approve Reject] [admin] "+page+"\n" || question["due_at"] == nil {
			t.Errorf("the event has %v", question)
		}
		message := slack.await(1)[0]
		link := "<" + strings.ReplaceAll(page, "&", "&amp;") + "|Task>"
		for _, text := range []string{"release.ask awaits an answer", "Ship &lt;!channel&gt;?", "Options: Approve, Reject", "/ask/approval?", link} {
			if !strings.Contains(message.Text, text) {
				t.Errorf("%s lacks %s", message.Text, text)
			}
		}

		settled(t, s)
		s.Kill()
		s.Start()
		answerPath := strings.TrimPrefix(question.String("answer_url"), s.URL+"/api/v1")
		s.Must(http.MethodPost, answerPath, `{"chosen_options": ["Approve"]}`)
		run.Expect("success")
		if run.Result("ship") != "admin" || run.Task("ask").Int("try_number") != 1 || deliveries(s, "dag_id=release") != 2 {
			t.Errorf("after the restart, the task is %v, with %d deliveries", run.Task("ask"), deliveries(s, "dag_id=release"))
		}

		// A clear asks again, and the first message can no longer be answered.
		s.Must(http.MethodPost, run.Path+"/clear", `{"dry_run": false}`)
		hook.await(2)
		if stale := s.Do(http.MethodPost, answerPath, `{"chosen_options": ["Approve"]}`); stale.Status != http.StatusConflict {
			t.Errorf("an answer to the first try gets %d %s", stale.Status, stale.Body)
		}
	})
}
