"""Profile a batch, and publish or quarantine it."""
import pendulum
from airflow.decorators import dag, task
from airflow.models import Variable
from airflow.operators.empty import EmptyOperator
from airflow.utils.edgemodifier import Label
from airflow.utils.trigger_rule import TriggerRule


@dag(dag_id="quality_gate", schedule=None, start_date=pendulum.datetime(2024, 1, 1, tz="UTC"), doc_md=__doc__)
def pipeline():
    @task(multiple_outputs=True)
    def profile():
        emails = ["a@x.io", None, "c@x.io", "d@x.io"]
        return {"rows": len(emails), "null_ratio": emails.count(None) / len(emails)}

    @task.branch
    def decide(stats):
        limits = Variable.get("quality_gate_limits", deserialize_json=True)
        if stats["rows"] >= limits["min_rows"] and stats["null_ratio"] <= limits["max_null_ratio"]:
            return "publish"
        return ["quarantine", "open_ticket"]

    @task
    def publish():
        return "published"

    @task
    def quarantine(ratio):
        return f"{ratio:.0%} nulls"

    @task(trigger_rule=TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS)
    def record(published, quarantined, ti=None):
        return {"published": published, "quarantined": quarantined, "route": sorted(ti.xcom_pull(task_ids="decide"))}

    stats = profile()
    route, good, bad = decide(stats), publish(), quarantine(stats["null_ratio"])
    route >> Label("clean") >> good
    route >> Label("dirty") >> [bad, EmptyOperator(task_id="open_ticket")]
    record(good, bad)


pipeline()
