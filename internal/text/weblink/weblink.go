// Package weblink writes the addresses of the web UI's pages, for messages and templates.
package weblink

import (
	"fmt"
	"net/url"
	"strings"
)

// Try names one try of a task instance. MapIndex is negative for a task that is not mapped.
type Try struct {
	DagID, RunID, TaskID string
	MapIndex, Number     int
}

// Log returns the page that shows the log of a try, on the server that people reach at base. It has the path and the
// parameters of Airflow's grid. The Python SDK's TaskInstance.log_url writes the same.
func Log(base string, try Try) string {
	link := fmt.Sprintf("%s/dags/%s/grid?dag_run_id=%s&task_id=%s", strings.TrimSuffix(base, "/"),
		url.PathEscape(try.DagID), url.QueryEscape(try.RunID), url.QueryEscape(try.TaskID))
	if try.MapIndex >= 0 {
		link += fmt.Sprint("&map_index=", try.MapIndex)
	}
	return fmt.Sprint(link, "&try_number=", try.Number)
}
