"""Old helpers from airflow.utils and airflow.macros, called from Python."""
from datetime import datetime, timedelta

import airflow.utils.dates
from airflow import macros, models
from airflow.operators import bash_operator, python_operator
from airflow.operators.dummy import DummyOperator
from airflow.utils import timezone
from airflow.utils.dates import days_ago
from airflow.utils.helpers import chunks, merge_dicts


def partitions(ds, **_):
    days = [macros.ds_add(ds, -n) for n in range(5)]
    return list(chunks([macros.ds_format(day, "%Y-%m-%d", "%d%b") for day in days], 2))


def clock(ts, **_):
    moment = timezone.parse(ts)
    return {
        "aware": timezone.make_aware(datetime(2024, 1, 1)).isoformat(),
        "age": macros.datetime_diff_for_humans(moment - timedelta(days=40), moment),
        "midnight": days_ago(2).time().isoformat(),
        "gap": (airflow.utils.dates.days_ago(1) - days_ago(8)).days,
        "past": moment < timezone.utcnow(),
        "settings": merge_dicts({"keep": {"days": 7, "min": 1}}, {"keep": {"days": 30}}),
    }


with models.DAG("retention_helpers", schedule_interval=None, default_args={"start_date": timezone.datetime(2024, 1, 1), "provide_context": True}, default_view="graph", orientation="TB") as dag:
    dag.doc_md = __doc__
    end = DummyOperator(task_id="end")
    end << [python_operator.PythonOperator(task_id=f.__name__, python_callable=f) for f in (partitions, clock)]
    end << bash_operator.BashOperator(task_id="stamp", bash_command="echo {{ (execution_date - macros.timedelta(days=90)).strftime('%G-W%V') }} {{ macros.json.dumps(ts_nodash) }} {{ next_ds_nodash }}")
