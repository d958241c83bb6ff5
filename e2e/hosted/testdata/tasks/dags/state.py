from datetime import timedelta

from airflow.sdk import DAG, task

with DAG("state"):

    @task(retries=9, retry_delay=timedelta(0))
    def resume(job, task_state_store, ti):
        kept = task_state_store.get("job")
        if kept is None:
            task_state_store.set("job", {"id": job})
            raise ConnectionError("lost after submitting")
        return [kept, ti.try_number]

    @task
    def gather(results):
        return list(results)

    gather(resume.expand(job=[2**53 + 1, "b"]))
