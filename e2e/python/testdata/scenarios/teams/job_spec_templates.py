"""Templates inside a job's nested objects, and text that must stay as it is."""
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from airflow import DAG
from airflow.decorators import task
from airflow.models import BaseOperator
from airflow.utils.template import literal


@dataclass
class Output:
    path: str
    comment: str
    template_fields = ("path",)


@dataclass
class JobSpec:
    args: tuple
    outputs: list = field(default_factory=list)
    template_fields = ("args", "outputs")


class SubmitOperator(BaseOperator):
    template_fields = ("spec", "labels", "workdir")

    def __init__(self, *, spec, labels=None, workdir=None, **kwargs):
        super().__init__(**kwargs)
        self.spec, self.labels, self.workdir = spec, labels, workdir

    def execute(self, context):
        return {"args": repr(self.spec.args), "outputs": [[o.path, o.comment] for o in self.spec.outputs], "labels": self.labels, "workdir": str(self.workdir)}


with DAG("job_spec_templates", schedule=None, start_date=datetime(2024, 1, 1), jinja_environment_kwargs={"trim_blocks": True, "keep_trailing_newline": True}):
    SubmitOperator(
        task_id="submit",
        spec=JobSpec(("--day", "{{ ds }}", 3), [Output("out/{{ ds_nodash }}", "{{ untouched }}")]),
        labels={"{{ key }}": "{{ dag.dag_id }}", "helm": literal("{{ .Values.image }}"), "raw": "{% raw %}{{ ref('x') }}{% endraw %}"},
        workdir=Path("/jobs/{{ ds }}"),
    )
    SubmitOperator(task_id="typo", spec=JobSpec(("{{ logical_dat }}",)))

    @task
    def render_by_hand(**context):
        text = "{% for n in range(2) %}\npart{{ n }}={{ macros.ds_add(ds, n) }}\n{% endfor %}\n"
        return context["task"].render_template(text, context)

    render_by_hand()
