"""A reusable group class, once with a prefix and once without."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.utils.task_group import TaskGroup


class TrainGroup(TaskGroup):
    def __init__(self, group_id, depth, **kwargs):
        super().__init__(group_id=group_id, ui_color="#00A7FB", **kwargs)

        @task(task_group=self)
        def fit():
            return {"depth": depth, "loss": round(1 / depth, 3)}

        @task(task_group=self)
        def evaluate(model):
            return {"name": group_id, "score": round(1 - model["loss"], 3)}

        self.result = evaluate(fit())


with DAG("model_training_group", schedule=None, start_date=datetime(2024, 1, 1)) as dag:
    with TaskGroup("candidates") as candidates:
        groups = [TrainGroup("shallow", 2), TrainGroup("deep", 8)]
    baseline = TrainGroup("baseline", 3, prefix_group_id=False)

    @task
    def choose(results, **context):
        root = context["dag"].task_group
        return {
            "best": max(results, key=lambda result: result["score"])["name"],
            "top": sorted(root.children),
            "leaves": sorted(t.task_id for t in root.get_child_by_label("candidates").get_leaves()),
            "groups": sorted(context["dag"].task_group_dict),
        }

    choose([group.result for group in [*groups, baseline]])
