import datetime

from airflow.sdk import DAG, result, task

with DAG("logs_results"):

    @task
    def named():
        print("printed")
        return {"pair": (1, "two"), "day": datetime.date(2025, 1, 2), "big": 9007199254740993}

    @result
    @task
    def mapped(number):
        return number or None

    @task.skip_if(lambda context: True)
    @task
    def skipped():
        return 1

    @task
    def never():
        return 1

    named()
    mapped.expand(number=[0, 5])
    skipped() >> never()
