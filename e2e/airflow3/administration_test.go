package airflow3_test

import (
	"net/http"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestAPIAdministration(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		for _, test := range []struct {
			name string
			run  func(client)
		}{
			{"bulk variables", testBulkVariables}, {"malformed bulk", testMalformedBulk}, {"bulk pools", testBulkPools},
			{"connections", testConnections}, {"bulk connections", testBulkConnections}, {"connection tests", testConnectionTests},
			{"enqueued tests", testEnqueuedTests}, {"default connections", testDefaultConnections},
			{"settings", testSettings}, {"event logs", testEventLogs}, {"jobs", testJobs}, {"redirects", testRedirects},
		} {
			t.Run(test.name, func(t *testing.T) { test.run(c.in(t)) })
		}
	})
}

func TestAPIAdministrationThroughAFollower(t *testing.T) {
	t.Parallel()
	testdb.EachShared(t, func(t *testing.T, url string) {
		servers := harness.Replicas(t, url, 2)
		leader, follower := logIn(t, servers[0]), logIn(t, servers[1])
		follower.get("/jobs?is_alive=true").has(`{"total_entries": 3, "jobs.0.job_type": "SchedulerJob", "jobs.0.hostname": null}`)
		follower.get("/jobs?start_date_gt=2020-01-01T00:00:00Z").has(`{"jobs.*.job_type": ["TriggererJob"]}`)

		follower.bulk("/pools", `{"action": "create", "entities": [{"name": "a", "slots": 1}, {"name": "b", "slots": 1}]}`).want(200)
		leader.get("/eventLogs?event=api.post_pool&after=2020-01-01T00:00:00Z").has(`{"total_entries": 2}`)

		site := startGuardedSite(follower)
		token := follower.call("POST /connections/enqueue-test", site.body("site", `"password": "hunter2"`)).String("token")
		leader.sendAtRoot(http.MethodGet, root+"/connections/enqueue-test", nil, "Airflow-Connection-Test-Token", token).
			has(`{"state": "success"}`)
	})
}
