from airflow import models
from airflow.configuration import conf
from airflow.sdk import DAG, Connection, Variable, task

with DAG("backends"):

    @task
    def make():
        print("the password is", Connection.get("warehouse").password)
        print("the key is", conf.get("api", "secret_key"))
        print("the host is", models.Connection(uri="postgres://made-here").host)
        return [Variable.get("env_name", "dev"), Variable.get("colour")]

    @task
    def join(words):
        print("joined:", " ".join(words))

    join(task(lambda word: word.upper(), task_id="shout").expand(word=make()))
