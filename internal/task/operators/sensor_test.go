package operators_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

const never = `operator: bash_sensor, bash_command: "false", `

func TestSensorGivesUpItsSlot(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, c := range []struct {
		fields      string
		round       int
		least, most time.Duration
	}{
		{"", 1, time.Minute, time.Minute},
		{"mode: reschedule, poke_interval: 1h", 5, time.Hour, time.Hour},
		{"poke_interval: 30d", 1, 7 * 24 * time.Hour, 7 * 24 * time.Hour},
		{"poke_interval: 1h, timeout: 10m", 1, 10 * time.Minute, 10 * time.Minute},
		{"poke_interval: 1h, execution_timeout: 10m", 1, 10 * time.Minute, 10 * time.Minute},
		{"poke_interval: 1h, execution_timeout: 10m, mode: reschedule", 1, time.Hour, time.Hour},
		{"poke_interval: 1h, exponential_backoff: true", 1, 30 * time.Minute, time.Hour},
		{"poke_interval: 1h, exponential_backoff: true", 4, 4 * time.Hour, 8 * time.Hour},
		{"poke_interval: 1h, exponential_backoff: true, max_wait: 2h", 5000, 2 * time.Hour, 2 * time.Hour},
	} {
		a := b.Task(never + c.fields)
		a.Round = c.round
		report := b.Run(a)
		report.Is(t, protocol.Waiting)
		if until := report.Wait.Until; until.Before(a.StartDate.Add(c.least)) || until.After(time.Now().Add(c.most)) {
			t.Errorf("%q waits for %s, want %s to %s", c.fields, until.Sub(a.StartDate), c.least, c.most)
		}
	}
}

func TestSensorTimeout(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	late := func(fields string) protocol.Assignment {
		a := b.Task(fields + ", timeout: 1h")
		a.FirstStartDate = a.FirstStartDate.Add(-2 * time.Hour)
		return a
	}
	report := b.Run(late(never + "retries: 3"))
	report.Fails(t, "timed out after 1h of waiting")
	if !report.NoRetry {
		t.Error("a sensor that timed out would be retried")
	}
	b.Run(late(never+"soft_fail: true")).Is(t, protocol.Skipped)
	b.Run(late(`operator: bash_sensor, bash_command: "true"`)).Succeeds(t, "")
	b.Run(b.Task(never+"mode: poke, timeout: 0.05")).Fails(t, "timed out after 0.05s")
	b.Run(b.Task(never+"mode: poke, execution_timeout: 0.05")).Fails(t, "execution_timeout")
}

func TestSensorErrors(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const broken, fatal = `operator: http_sensor, endpoint: x, `, `operator: bash_sensor, bash_command: exit 4, retry_exit_code: 3, `
	for fields, want := range map[string]protocol.Status{
		broken:                       protocol.Failed,
		broken + "soft_fail: true":   protocol.Failed,
		broken + "silent_fail: true": protocol.Waiting,
		broken + "never_fail: true":  protocol.Skipped,
		fatal + "silent_fail: true":  protocol.Failed,
		fatal + "soft_fail: true":    protocol.Skipped,
		never + "retry_exit_code: 1": protocol.Waiting,
	} {
		if report := b.Run(b.Task(fields)); report.Status != want {
			t.Errorf("%s: got %s, want %s", fields, report.Status, want)
		}
	}
}

func TestPokeModeKeepsItsSlot(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	command := "cd " + t.TempDir() + "; echo >> pokes; [ $(wc -l < pokes) = 3 ]"
	report := b.Run(b.Task(`operator: bash_sensor, mode: poke, poke_interval: 0.01, bash_command: ` + quote(command)))
	report.Succeeds(t, "")
	if strings.Count(report.Log, "exited with code 1") != 2 {
		t.Errorf("the log is:\n%s", report.Log)
	}
	a := b.Task(never + "mode: poke, poke_interval: 1h")
	launch, wait := b.Start(a)
	b.AwaitText(a.Ref, "keeps its slot")
	launch.Stop("cancelled")
	wait().Fails(t, "cancelled")
}

func TestFileSensor(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	for _, name := range []string{"in/a.csv", "in/2024/03/b.json", "in/.c.part", "{x}/{y}.txt", "empty/deeper/"} {
		folder, file := filepath.Split(name)
		err := os.MkdirAll(filepath.Join(dir, folder), 0o700)
		if err == nil && file != "" {
			err = os.WriteFile(filepath.Join(dir, name), nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	b.Connections["data"] = protocol.Connection{Extra: `{"path": ` + quote(dir) + `}`}
	for fields, found := range map[string]bool{
		`in/a.csv`: true, `in/b.csv`: false, `in/*.csv`: true, `"in/[ab].c?v"`: true, `in/*.part`: false, `in/.*.part`: true,
		`in/2024/`: true, `empty`: false, `missing/*`: false, `"{x}/{y}.txt"`: true, `"in/{a,b}.csv"`: false,
		`in/**/*.json`: false, `in/**/*.json, recursive: true`: true, `in/**/*.csv, recursive: true`: true,
		`"in/{{ logical_date.year }}"`: true, dir + "/in/a.csv": true,
	} {
		report := b.Run(b.Task(`operator: file_sensor, fs_conn_id: data, filepath: ` + fields))
		if report.Error != "" || found != (report.Status == protocol.Succeeded) {
			t.Errorf("%s: got %s %s", fields, report.Status, report.Error)
		}
	}
	b.Run(b.Task(`operator: file_sensor, filepath: `+dir[1:]+`/in`)).Succeeds(t, "")
	b.Run(b.Task(`operator: file_sensor, filepath: in, fs_conn_id: typo`)).Fails(t, `no connection "typo"`)
	b.Run(b.Task(`operator: file_sensor, filepath: "{{ '' }}"`)).Fails(t, "filepath is empty")
}

func TestTimeSensors(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Run(b.Task(`operator: time_delta_sensor, delta: 1d`)).Succeeds(t, "")
	b.Run(b.Task(`operator: date_time_sensor, target_time: "{{ data_interval_end }}"`)).Succeeds(t, "")
	b.Run(b.Task(`operator: date_time_sensor, target_time: noon`)).Fails(t, `target_time is "noon"`)

	a := b.Task(`operator: time_delta_sensor, delta: 3h`)
	a.Run.DataIntervalEnd = new(time.Now())
	report := b.Run(a)
	report.Is(t, protocol.Waiting)
	if !report.Wait.Until.Equal(a.Run.DataIntervalEnd.Add(3 * time.Hour)) {
		t.Errorf("the sensor wakes at %s", report.Wait.Until)
	}

	a = b.Task(`operator: time_delta_sensor, delta: 0.1, mode: poke, poke_interval: 1h`)
	a.Run.DataIntervalEnd = new(time.Now())
	b.Run(a).Succeeds(t, "")
	if time.Since(*a.Run.DataIntervalEnd) < 100*time.Millisecond {
		t.Error("the sensor ended early")
	}

	a = b.Task(`operator: date_time_sensor, target_time: "{{ macros.datetime.utcnow() + macros.timedelta(hours=1) }}"`)
	first := b.Run(a)
	second := b.Run(again(t, a, first.Result))
	second.Is(t, protocol.Waiting)
	if !second.Wait.Until.Equal(first.Wait.Until) {
		t.Errorf("the target moved from %s to %s", first.Wait.Until, second.Wait.Until)
	}
}

func TestExternalTaskSensor(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const task = `operator: external_task_sensor, external_dag_id: other, failed_states: [failed], skipped_states: [skipped], `
	b.Run(b.Task(task+"check_existence: true")).Fails(t, "does not exist")

	a := b.Task(task + `external_task_id: load, execution_delta: 1h, timeout: 2d`)
	report := b.Run(a)
	report.Is(t, protocol.Waiting)
	if wait := report.Wait; !wait.Until.Equal(a.FirstStartDate.Add(48*time.Hour)) || wait.Watch == nil ||
		wait.Reason != "waiting for load in the run of other for 2024-03-09T23:00:00+00:00" {
		t.Errorf("the wait is %+v", wait)
	}

	var states []string
	b.OnObserve = func(protocol.Watch) ([]protocol.Observed, error) {
		state := states[0]
		states = states[1:]
		return []protocol.Observed{{TaskID: "a", State: "success"}, {TaskID: "b", State: state}}, nil
	}
	both := func(fields string, next ...string) protocol.Assignment {
		states = next
		return b.Task(task + "external_task_ids: [a, b], " + fields)
	}
	b.Run(both("", "success")).Succeeds(t, "")
	b.Run(both("", "running")).Is(t, protocol.Waiting)
	b.Run(both("", "skipped")).Is(t, protocol.Skipped)
	b.Run(both("", "failed")).Fails(t, "b of other is in the state failed")
	b.Run(both("soft_fail: true", "failed")).Is(t, protocol.Skipped)
	b.Run(both("mode: poke, poke_interval: 0.01", "queued", "running", "success")).Succeeds(t, "")

	report = b.Run(both("silent_fail: true", "failed"))
	report.Is(t, protocol.Waiting)
	if report.Wait.Watch != nil {
		t.Error("a watch that has its verdict would wake the sensor over and over")
	}
}
