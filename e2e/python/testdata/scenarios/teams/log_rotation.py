"""Shell commands that Python functions put together."""
import shlex

import pendulum
from airflow.decorators import dag, task


@dag(schedule=None, start_date=pendulum.datetime(2024, 1, 1), params={"keep_days": 14})
def log_rotation():
    @task.bash
    def cutoff() -> str:
        return "date -u -d '{{ ds }} - {{ params.keep_days }} days' +%F"

    @task.bash(env={"TIER": "cold"}, append_env=True)
    def archive(service: str, before: str) -> str:
        return f"echo {shlex.quote(service)} before {before} to $TIER"

    @task.bash
    def compact(lines) -> str:
        return "exit 99" if len(lines) < 5 else "echo compacted"

    @task(trigger_rule="none_failed")
    def tally(lines):
        return " | ".join(lines)

    archived = archive.partial(before=cutoff()).expand(service=["web app", "worker"])
    compact(archived) >> tally(archived)


log_rotation()
