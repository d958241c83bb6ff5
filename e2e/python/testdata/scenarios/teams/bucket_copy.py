"""Classic operators mapped over lists that are joined, zipped and reshaped on the way."""
from datetime import datetime

from airflow import DAG
from airflow.exceptions import AirflowSkipException
from airflow.models import BaseOperator
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator


class CopyOperator(BaseOperator):
    template_fields = ("source", "target")

    def __init__(self, source, target, overwrite=False, **kwargs):
        super().__init__(**kwargs)
        self.source, self.target, self.overwrite = source, target, overwrite

    def execute(self, context):
        return [self.source, self.target, self.overwrite]


def to_arguments(name):
    if name.endswith(".tmp"):
        raise AirflowSkipException("not finished")
    return {"source": name, "target": "backup/" + name}


with DAG("bucket_copy", schedule=None, start_date=datetime(2024, 1, 1)):
    hot = PythonOperator(task_id="list_hot", python_callable=lambda: ["a.csv", "b.tmp"])
    cold = PythonOperator(task_id="list_cold", python_callable=lambda: ["z.csv"])
    CopyOperator.partial(task_id="copy", overwrite=True).expand_kwargs(hot.output.concat(cold.output).map(to_arguments))
    PythonOperator.partial(task_id="compare", python_callable=lambda left, right: f"{left}~{right}").expand(op_args=hot.output.zip(cold.output, fillvalue="none"))
    BashOperator.partial(task_id="stamp", bash_command="echo $ZONE {{ ti.map_index }}").expand(env=[{"ZONE": "hot-{{ ds }}"}, {"ZONE": "cold"}])
