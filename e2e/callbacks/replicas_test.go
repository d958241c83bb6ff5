package callbacks

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

// answerer is a user who answers through one replica, always with the same option.
type answerer struct {
	name, option string
	replica      *harness.Server
}

func (a answerer) answer(run harness.Run) (harness.Response, error) {
	credentials := base64.StdEncoding.EncodeToString([]byte(a.name + ":" + harness.Password))
	body := harness.Object{"chosen_options": []string{a.option}}
	return a.replica.Try(http.MethodPost, run.Path+"/taskInstances/ask/approval", body, "Authorization", "Basic "+credentials)
}

func TestOneOfTwoAnswersThroughFollowersWins(t *testing.T) {
	t.Parallel()
	testdb.EachShared(t, func(t *testing.T, url string) {
		servers := harness.Replicas(t, url, 3)
		leader := servers[0]
		people := []answerer{{"ana", "Left", servers[1]}, {"kim", "Right", servers[2]}}
		for _, person := range people {
			leader.Must(http.MethodPost, "/users", harness.Object{
				"username": person.name, "password": harness.Password, "roles": []harness.Object{{"name": "User"}},
			})
		}
		leader.Upload(`{dag_id: fork, tasks: [{task_id: ask, operator: approval, subject: "Which way?", options: [Left, Right]}]}`)

		// The loser is refused by its own replica or by the leader, as the race goes. So it is run several times.
		const races = 5
		for range races {
			run := leader.Trigger("fork", nil)
			run.Await("ask", "deferred")
			replies := answerTogether(t, run, people)
			won := slices.IndexFunc(replies, func(reply harness.Response) bool { return reply.Status == http.StatusOK })
			if won < 0 {
				t.Fatalf("neither answer was taken: %v", replies)
			}
			winner, refusal := people[won], replies[1-won]
			equal(t, "the other answer's status", refusal.Status, http.StatusConflict)
			if !strings.Contains(refusal.String("detail"), fmt.Sprintf("%s chose %q", winner.name, winner.option)) {
				t.Errorf("%s was first, and the other is told: %s", winner.name, refusal.Body)
			}

			run.Expect("success")
			result := fmt.Sprint(run.Result("ask"))
			if !strings.Contains(result, winner.name) || !strings.Contains(result, winner.option) {
				t.Errorf("%s was first, and the task's result is %s", winner.name, result)
			}
		}
		equal(t, "answers in the audit log", leader.Get("/eventLogs?event=api.answer_approval").Int("total_entries"), races)
	})
}

// answerTogether sends everyone's answer at once, and returns the replies in the order of the people.
func answerTogether(t *testing.T, run harness.Run, people []answerer) []harness.Response {
	replies := make([]harness.Response, len(people))
	var sending sync.WaitGroup
	for i, person := range people {
		sending.Go(func() {
			reply, err := person.answer(run)
			if err != nil {
				t.Error(err)
			}
			replies[i] = reply
		})
	}
	sending.Wait()
	return replies
}

func TestLateWorkIsAnnouncedOnceAcrossAFailover(t *testing.T) {
	t.Parallel()
	testdb.EachShared(t, func(t *testing.T, url string) {
		servers := harness.Replicas(t, url, 2)
		first, second := servers[0], servers[1]
		r := listen(t, nil)
		// The run's deadline passes under the first leader. The task's is shorter than a takeover, and so passes with no leader.
		first.Upload(r.into(`
dag_id: stuck
is_paused_upon_creation: true
deadline: {after: 0.1s}
on_deadline_callback: {url: RECEIVER/dag}
tasks:
  - {task_id: load, operator: empty, deadline: {after: 3s}, on_deadline_callback: {url: RECEIVER/task}}`))
		run := second.Trigger("stuck", `{"dag_run_id": "r"}`)
		r.await(1)
		first.Kill()
		harness.LeaderFirst(t, servers[1:])
		harness.Eventually(t, "the task's alert", func() bool { return len(lateAlerts(t, r)) >= 2 })

		// The first replica takes the lead back, and loads both deadlines once more.
		first.Start()
		second.Stop()
		harness.LeaderFirst(t, servers[:1])
		equal(t, "late", first.Get("/deadlines").Int("total_entries"), 2)
		first.Must(http.MethodPatch, "/dags/stuck", `{"is_paused": false}`)
		first.Run("stuck", run.ID).Expect("success")
		settled(t, first)
		equal(t, "alerts", fmt.Sprint(lateAlerts(t, r)), "[/dag dag_run.late r queued /task task.late r none]")
		equal(t, "deliveries", deliveries(first, "dag_id=stuck"), 2)
	})
}
