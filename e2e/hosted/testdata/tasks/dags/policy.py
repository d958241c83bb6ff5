import datetime as dt

from airflow.sdk import DAG, ExceptionRetryPolicy, RetryAction, RetryRule, task

POLICY = ExceptionRetryPolicy(
    rules=[
        RetryRule(exception=KeyError, action=RetryAction.FAIL),
        RetryRule(exception=ConnectionError, retry_delay=dt.timedelta(0), reason="it comes back at once"),
    ]
)

with DAG("policy", default_args={"retries": 1, "retry_delay": dt.timedelta(days=1)}):

    @task(retry_policy=POLICY)
    def raises(kind):
        raise kind("no")

    for kind in (KeyError, ConnectionError, ValueError):
        raises.override(task_id=kind.__name__)(kind)
