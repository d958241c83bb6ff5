from airflow.sdk import DAG, task

with DAG("monitoring_work"):

    @task
    def work():
        return 1

    work()
