package flow

import "github.com/baram-dev/baram/models/record"

// tally counts upstream instances by how they ended. Removed instances are not counted at all.
type tally struct {
	total, success, failed, upstreamFailed, skipped int
	// cancelled counts those among the skipped whose work is still to do, as a stop of their run skipped them.
	cancelled int
	// The same, of the setup tasks among them.
	setups, setupsSucceeded, setupsSkipped int
}

// add counts n instances in a state; a negative n takes them out again.
func (t *tally) add(state record.State, isSetup bool, n int) {
	if state == record.Removed {
		return
	}
	setups := 0
	if isSetup {
		setups = n
	}
	t.total += n
	t.setups += setups
	switch state {
	case record.Success:
		t.success += n
		t.setupsSucceeded += setups
	case record.Skipped:
		t.skipped += n
		t.setupsSkipped += setups
	case record.Failed:
		t.failed += n
	case record.UpstreamFailed:
		t.upstreamFailed += n
	}
}

// addInstance is add for an instance in its present state.
func (t *tally) addInstance(i *Instance, n int) {
	if i.Cancelled() {
		t.cancelled += n
	}
	t.add(i.State, i.Task.IsSetup, n)
}

func (t tally) done() bool { return t.success+t.failed+t.upstreamFailed+t.skipped == t.total }

// A verdict is the state that a waiting instance moves to.
const (
	wait  = record.None
	start = record.Scheduled
)

// judge applies a trigger rule. Like Airflow, it skips or fails a task as soon as the rule can no longer be met.
func judge(rule string, up tally) record.State {
	if up.total == 0 || rule == "always" {
		return start
	}
	broken := up.failed+up.upstreamFailed > 0
	var skip, fail, early bool
	switch rule {
	case "all_success":
		fail, skip = broken, up.skipped > 0
	case "all_failed":
		skip = up.success+up.skipped > 0
	case "all_skipped":
		skip = broken || up.success > 0
	case "none_failed":
		fail = broken
	case "none_failed_min_one_success":
		fail, skip = broken, up.skipped == up.total
	case "none_skipped":
		skip = up.skipped > 0
	case "one_success":
		early = up.success > 0
		skip = up.skipped == up.total
		fail = up.done() && !early && !skip
	case "one_failed":
		early = broken
		skip = up.done() && !early
	case "one_done":
		early = up.success+up.failed > 0
		skip = up.done() && !early
	case "all_done_min_one_success":
		skip = up.skipped > 0
		fail = up.done() && !skip && up.success == 0
	case "all_done_setup_success":
		skip = up.done() && up.setups > 0 && up.setupsSkipped == up.setups
		fail = up.done() && up.setups > 0 && !skip && up.setupsSucceeded == 0
	}
	// A rule that lets skipped tasks pass must not build on work that is still to do. A teardown builds on nothing.
	if up.cancelled > 0 && up.done() && !early && rule != "all_done_setup_success" {
		skip = true
	}
	switch {
	case fail:
		return record.UpstreamFailed
	case skip:
		return record.Skipped
	case early || up.done():
		return start
	}
	return wait
}
