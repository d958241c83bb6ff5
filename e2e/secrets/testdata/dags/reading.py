import sys

from airflow import DAG
from airflow.configuration import conf
from airflow.decorators import task
from airflow.hooks.base import BaseHook
from airflow.models import Variable
from airflow.operators.bash import BashOperator

KEYS = ("everywhere", "in_environment", "stored", "nowhere", "borrowed")

with DAG("reading", schedule=None, tags=[Variable.get("team", default_var="nobody")]):

    @task
    def read():
        warehouse = BaseHook.get_connection("warehouse")
        print("secrets:", warehouse.password, Variable.get("api_token"), conf.get("smtp", "smtp_password"))
        values = [Variable.get(key, default_var="default") for key in KEYS]
        return " ".join([*values, warehouse.conn_type, warehouse.host, warehouse.extra_dejson["sslmode"]])

    @task
    def pass_on():
        return Variable.get("api_token")

    @task
    def show(token):
        print("passed on:", token)

    @task
    def write():
        Variable.set("shadowed", "written")
        Variable.update("described", "updated")
        return f"{Variable.get('shadowed')} {Variable.delete('nowhere')}"

    read()
    show(pass_on())
    write()
    BashOperator(
        task_id="program",
        bash_command=f"""{sys.executable} -c 'from airflow.models import Variable; print(Variable.get("everywhere"))'""",
    )
