package airflow3_test

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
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
