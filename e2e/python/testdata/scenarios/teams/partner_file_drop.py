"""Wait for a partner's files, count their rows, and clean up."""
import glob
import os
from datetime import datetime

from airflow import DAG
from airflow.hooks.filesystem import FSHook
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator
from airflow.sensors.filesystem import FileSensor

CONN = "partner_file_drop_fs"


def count_rows(ds_nodash):
    counts = {}
    for path in sorted(glob.glob(os.path.join(FSHook(CONN).get_path(), ds_nodash, "*.csv"))):
        with open(path) as handle:
            counts[os.path.basename(path)] = sum(1 for _ in handle)
    return counts


with DAG("partner_file_drop", schedule=None, start_date=datetime(2024, 1, 1)):
    deliver = BashOperator(
        task_id="deliver",
        bash_command="""
        set -e
        mkdir -p /tmp/partner_file_drop/{{ ds_nodash }} && cd /tmp/partner_file_drop/{{ ds_nodash }}
        seq 3 > stock.csv
        seq 5 > prices.csv
        """,
    )
    required = FileSensor(task_id="required", fs_conn_id=CONN, filepath="{{ ds_nodash }}/*.csv", poke_interval=1, timeout=120)
    optional = FileSensor(task_id="optional", fs_conn_id=CONN, filepath="{{ ds_nodash }}/returns.json", poke_interval=1, timeout=2, soft_fail=True)
    count = PythonOperator(task_id="count", python_callable=count_rows)
    returns = BashOperator(task_id="load_returns", bash_command="echo returns")
    clean = BashOperator(task_id="clean", bash_command="rm -r /tmp/partner_file_drop && echo clean", trigger_rule="none_failed")
    deliver >> [required, optional]
    required >> count >> clean
    optional >> returns >> clean
