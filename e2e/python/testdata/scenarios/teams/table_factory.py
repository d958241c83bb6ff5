"""DAGs made from a configuration, with a group for each table."""
import json
from datetime import datetime

from airflow import DAG
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.utils.task_group import TaskGroup

CONFIG = json.loads('{"billing": {"plans": {"mode": "full"}, "charges": {"mode": "merge", "after": "plans"}}, "support": {"cases": {"mode": "full"}}}')


def extract(table, mode, task):
    return {"table": table, "mode": mode, "group": task.task_group.group_id, "owner": task.owner, "retries": task.retries}


def load(ti, task):
    source = ti.xcom_pull(task_ids=task.task_id.replace(".load", ".extract"))
    return {"loaded": source["table"], "next": sorted(task.downstream_task_ids)}


def create_dag(source, tables):
    with DAG(f"table_factory_{source}", schedule=None, start_date=datetime(2024, 1, 1), default_args={"owner": source, "retries": 2}) as dag:
        groups = {}
        done = EmptyOperator(task_id="done")
        for table, spec in tables.items():
            with TaskGroup(table, tooltip=f"Copies {table}", default_args={"retries": 0} if spec["mode"] == "merge" else None) as group:
                first = PythonOperator(task_id="extract", python_callable=extract, op_args=[table, spec["mode"]])
                first >> PythonOperator(task_id="load", python_callable=load)
            groups[table] = group
            if "after" in spec:
                groups[spec["after"]] >> group
            group >> done
    return dag


for source, tables in CONFIG.items():
    globals()[f"dag_{source}"] = create_dag(source, tables)
