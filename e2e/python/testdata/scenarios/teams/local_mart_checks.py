"""Build a small mart in SQLite, and check it with a team's own operators."""
import os
import sqlite3
from contextlib import closing
from datetime import datetime

from airflow import DAG
from airflow.decorators import setup, teardown
from airflow.exceptions import AirflowException
from airflow.models import BaseOperator

DATABASE = "/tmp/local_mart_checks.db"


class QueryOperator(BaseOperator):
    template_fields = ("sql",)

    def __init__(self, *, sql, database, **kwargs):
        super().__init__(**kwargs)
        self.sql, self.database = sql, database

    def execute(self, context):
        with closing(sqlite3.connect(self.database, timeout=30)) as db, db:
            return db.execute(self.sql).fetchall()


class CheckOperator(QueryOperator):
    def __init__(self, *, expected=0, **kwargs):
        super().__init__(**kwargs)
        self.expected = expected

    def execute(self, context):
        [(found,)] = super().execute(context)
        self.xcom_push(context, key="found", value=found)
        if found != self.expected:
            raise AirflowException(f"expected {self.expected}, found {found}")


with DAG("local_mart_checks", schedule=None, start_date=datetime(2024, 1, 1), default_args={"database": DATABASE}):

    @setup
    def create():
        with closing(sqlite3.connect(DATABASE)) as db:
            db.executescript("DROP TABLE IF EXISTS visits; CREATE TABLE visits (day TEXT, user TEXT);")

    @teardown
    def drop():
        os.remove(DATABASE)

    created, dropped = create(), drop()
    insert = QueryOperator(task_id="insert", sql="INSERT INTO visits VALUES ('{{ ds }}', 'ann'), ('{{ ds }}', 'ann'), ('{{ ds }}', 'bo')", do_xcom_push=False)
    checks = [
        CheckOperator(task_id="row_count", sql="SELECT COUNT(*) FROM visits WHERE day = '{{ ds }}'", expected=3),
        CheckOperator(task_id="no_duplicates", sql="SELECT COUNT(*) - COUNT(DISTINCT user) FROM visits"),
    ]
    created >> insert >> checks >> dropped
    created >> dropped
