package python_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestPythonsBashIsAirflows(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	b.Uploads["job.sh"] = `if [[ "${BASH_SOURCE[0]}" == "$0" ]]; then echo ran in "$(cd "$(dirname "$0")"; pwd)"; fi`
	assign := b.tasks(`
from airflow.sensors.bash import BashSensor
class Mine(BashOperator): pass
class MySensor(BashSensor): pass
DIR = "` + dir + `"
BashOperator(task_id="plain", bash_command="job.sh", cwd=DIR)
Mine(task_id="subclass", bash_command="job.sh", cwd=DIR)
task.bash(lambda: "job.sh", task_id="decorated", cwd=DIR)()
MySensor(task_id="sensor", bash_command=f"! pgrep -f {DIR}/job", mode="reschedule")
BashOperator(task_id="johab", bash_command=r"printf '\xa4\x61\xff'", output_encoding="johab")
Mine(task_id="late", bash_command="(sleep 0.1; echo late) & echo early")
BashOperator(task_id="range", bash_command="exit 7", skip_on_exit_code=range(5, 9))
BashOperator(task_id="zero", bash_command="true", skip_exit_code=0)`)
	for _, id := range []string{"plain", "subclass", "decorated"} {
		b.Run(assign(id)).Succeeds(t, quoted("ran in "+dir))
	}
	b.Run(assign("sensor")).Succeeds(t, "")
	b.Run(assign("johab")).Succeeds(t, `"바\\xff"`)
	b.Run(assign("late")).Succeeds(t, `"late"`)
	b.Run(assign("range")).Is(t, protocol.Skipped)
	b.Run(assign("zero")).Is(t, protocol.Skipped)
}

func TestAProgramThatATaskStartedRunsOn(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	assign := b.tasks(`
import multiprocessing, signal, subprocess
@task
def program():
    script = "for i in $(seq 6000); do [ -e go ] && break; sleep 0.01; done; echo unread; touch done"
    subprocess.Popen(["bash", "-c", script], cwd="` + dir + `")
@task
def daemon():
    worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=[600], daemon=True)
    worker.start()
    return worker.pid
@task
def deaf_daemon():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    return daemon.function()
program(), daemon(), deaf_daemon()`)
	b.Run(assign("program")).Succeeds(t, "")
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	b.Run(b.Task(`operator: file_sensor, mode: poke, poke_interval: 0.01, timeout: 20, filepath: `+dir+`/done`)).Succeeds(t, "")

	// A daemon of multiprocessing is one that has asked to end with its parent.
	awaitGone(t, b.parent(assign("daemon")))
	awaitGone(t, b.parent(assign("deaf_daemon")))
}

func TestEndingATasksWorkerDoesNotStopTheTask(t *testing.T) {
	t.Parallel()
	b, dir := newBench(t), t.TempDir()
	assign := b.tasks(`
import multiprocessing, os
MARK = "` + dir + `/killed"
class Parallel(BaseOperator):
    def execute(self, context):
        codes = set()
        for _ in range(50):  # Each is ended at once, so some are still setting themselves up.
            worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=[600], daemon=True)
            worker.start()
            worker.terminate()
            worker.join(30)
            codes.add(worker.exitcode)
            assert worker.exitcode is not None, "the worker ran on"
        return [sorted(codes), os.path.exists(MARK)]
    def on_kill(self):
        open(MARK, "w").close()
Parallel(task_id="task")`)
	b.Run(assign("task")).Succeeds(t, "[[-15],false]")
}

func TestPythonsSensorsAreAirflows(t *testing.T) {
	t.Setenv("AIRFLOW__CORE__DEFAULT_TIMEZONE", "America/New_York")
	t.Setenv("AIRFLOW__SENSORS__DEFAULT_TIMEOUT", "7200")
	b := newBench(t)
	assign := b.tasks(`
from airflow.providers.standard.sensors.time_delta import TimeDeltaSensor, WaitSensor
from airflow.sensors.date_time import DateTimeSensor, DateTimeSensorAsync
from airflow.sensors.python import PythonSensor
from airflow.utils import timezone
dag.user_defined_macros = {"soon": lambda: pendulum.now().add(hours=1)}
DateTimeSensorAsync(task_id="naive", target_time=datetime.datetime(2099, 1, 1))
TimeDeltaSensor(task_id="minutes", delta=30)
WaitSensor(task_id="wait", time_to_wait="{{ 45 }}", timeout=1)
TimeDeltaSensor(task_id="default_timeout", delta=datetime.timedelta(days=1))
DateTimeSensor(task_id="moving", target_time="{{ soon() }}")
PythonSensor(task_id="never_fail", python_callable=lambda: False, timeout=0, never_fail=True)
PythonOperator(task_id="fold", python_callable=lambda: timezone.make_aware(datetime.datetime(2024, 11, 3, 1, 30)).isoformat())`)
	start := time.Now().Truncate(time.Second)
	for id, want := range map[string]time.Time{
		"naive":           time.Date(2099, 1, 1, 5, 0, 0, 0, time.UTC),
		"minutes":         start.Add(30 * time.Minute),
		"wait":            start.Add(45 * time.Minute),
		"default_timeout": start.Add(2 * time.Hour),
	} {
		a := assign(id)
		a.StartDate, a.FirstStartDate, a.Run.DataIntervalEnd = start, start, &start
		if report := b.Run(a); report.Wait == nil || !report.Wait.Until.Equal(want) {
			t.Errorf("%s should wait until %s; the log is:\n%s", id, want, report.Log)
		}
	}

	a := assign("moving")
	first := b.Run(a)
	first.Is(t, protocol.Waiting)
	a.Round, a.Memo = 2, first.Wait.Memo
	if second := b.Run(a); second.Wait == nil || !second.Wait.Until.Equal(first.Wait.Until) {
		t.Errorf("the target moved from %s; the log is:\n%s", first.Wait.Until, second.Log)
	}
	b.Run(assign("never_fail")).Fails(t, "timed out")
	b.Run(assign("fold")).Succeeds(t, `"2024-11-03T01:30:00-05:00"`)
}
