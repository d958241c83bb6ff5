package v2

import (
	"context"
	"os"
	"os/user"
	"slices"
	"time"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// processStart is the start of this server's jobs.
var processStart = record.Instant(time.Now())

var jobOrders = server.Orderings[api.Job]{
	"job_type":   server.By(func(j api.Job) string { return j.JobType }),
	"hostname":   server.By(func(j api.Job) string { return conv.Val(j.Hostname) }),
	"unixname":   server.By(func(j api.Job) string { return conv.Val(j.Unixname) }),
	"start_date": server.ByTime(func(j api.Job) *time.Time { return j.StartDate.Std() }),

	"dag_id":           server.Alike[api.Job],
	"state":            server.Alike[api.Job],
	"end_date":         server.Alike[api.Job],
	"latest_heartbeat": server.Alike[api.Job],
	"executor_class":   server.Alike[api.Job],
}

// GetJobs lists the parts of the server that Airflow runs as jobs.
func (s *Server) GetJobs(_ context.Context, r api.GetJobsRequestObject) (api.GetJobsResponseObject, error) {
	p := r.Params
	heartbeat, alive := s.cfg.Scheduler.Health()
	started := timeRange(p.StartDateGte, p.StartDateGt, p.StartDateLte, p.StartDateLt)
	ended := timeRange(p.EndDateGte, p.EndDateGt, p.EndDateLte, p.EndDateLt)
	jobs := slices.DeleteFunc(jobsOf(s.cfg.Scheduler.Leading(), heartbeat), func(job api.Job) bool {
		passes := isWanted(p.JobState, &job.State) && isWanted(p.JobType, &job.JobType) && isWanted(p.IsAlive, &alive) &&
			isWanted(p.Hostname, job.Hostname) && isWanted(p.ExecutorClass, job.ExecutorClass) &&
			liesWithin(job.StartDate.Std(), started) && liesWithin(job.EndDate.Std(), ended)
		return !passes
	})
	page, err := jobOrders.Page(jobs, s.page(p.Limit, p.Offset, p.OrderBy))
	return api.GetJobs200JSONResponse{Jobs: page, TotalEntries: len(jobs)}, err
}

// jobsOf returns the jobs that a replica knows of. Every replica runs triggers, but only the leader schedules and parses files again.
// A follower knows no more of the leader than when it last answered, which is the heartbeat.
func jobsOf(leading bool, heartbeat time.Time) []api.Job {
	job := func(id int, kind string, isHere bool) api.Job {
		out := api.Job{ID: id, JobType: kind, State: "running", LatestHeartbeat: conv.OrNull(api.At(heartbeat))}
		if !isHere {
			return out
		}
		hostname, _ := os.Hostname() // An unknown one shows as null.
		out.Hostname, out.StartDate = conv.OrNull(hostname), new(api.At(processStart))
		if account, err := user.Current(); err == nil {
			out.Unixname = &account.Username
		}
		return out
	}
	return []api.Job{job(1, "SchedulerJob", leading), job(2, "TriggererJob", true), job(3, "DagProcessorJob", leading)}
}

// isWanted reports whether a value passes a filter, which is nil if it is not set.
func isWanted[T comparable](filter, value *T) bool {
	return filter == nil || value != nil && *value == *filter
}

// liesWithin reports whether a time meets each bound that is set. As in SQL, no time meets none.
func liesWithin(t *time.Time, bounds record.TimeRange) bool {
	if t == nil {
		return bounds.From == nil && bounds.To == nil
	}
	return !t.Before(conv.ValOr(bounds.From, *t)) && !t.After(conv.ValOr(bounds.To, *t))
}
