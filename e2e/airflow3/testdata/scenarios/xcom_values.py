"""Values keep their Python types between tasks, and a pull can name several tasks, a key or a default."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, task


@task
def invoice() -> dict:
    return {
        "total": Decimal("19.90"),
        "issued": datetime(2026, 1, 5, 9, 30, tzinfo=timezone.utc),
        "due": date(2026, 2, 4),
        "terms": timedelta(days=30),
        "lines": ("paper", "ink"),
        "tags": {"office"},
        "customer": "Søren & Zoë",
    }


@task
def count(ti=None):
    ti.xcom_push("rejected rows", [])
    ti.xcom_push("largest_id", 2**53 + 1)
    return 0


@task
def say_types(total, issued, due, terms, lines, tags):
    return [f"{type(value).__name__} {value}" for value in (total, due, terms, lines, tags)] + [issued.isoformat()]


@task
def say_pulls(ti=None):
    return {
        "several": ti.xcom_pull(task_ids=["count", "say_bash"]),
        "empty": ti.xcom_pull(task_ids="count", key="rejected rows"),
        "large": ti.xcom_pull(task_ids="count", key="largest_id"),
        "missing": ti.xcom_pull(task_ids="count", key="nothing"),
        "default": ti.xcom_pull(task_ids="count", key="nothing", map_indexes=-1, default="none given"),
    }


with DAG("xcom_values"):
    bill, counted = invoice(), count()
    say_types(*(bill[key] for key in ("total", "issued", "due", "terms", "lines", "tags")))
    bash = BashOperator(
        task_id="say_bash",
        bash_command='echo "$CUSTOMER owes {{ ti.xcom_pull(task_ids="invoice", key="total") }}"',
        env={"CUSTOMER": bill["customer"]},
    )
    [counted, bash] >> say_pulls()
