"""A group runs once for each file. An empty file is skipped, and the others are still published."""

from airflow.sdk import DAG, task, task_group
from airflow.sdk.exceptions import AirflowSkipException


@task
def files():
    return [{"name": "a.csv", "rows": 2}, {"name": "b.csv", "rows": 0}, {"name": "c.csv", "rows": 5}]


@task
def validate(name, rows):
    if not rows:
        raise AirflowSkipException(f"{name} is empty")
    return name


@task
def convert(name, ti=None):
    return f"{ti.map_index}:{name.replace('.csv', '.parquet')}"


@task_group
def ingest(name, rows):
    return convert(validate(name, rows))


@task(trigger_rule="none_failed_min_one_success")
def say(converted):
    return list(converted)


with DAG("mapped_group"):
    say(ingest.expand_kwargs(files()))
