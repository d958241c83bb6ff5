"""Settings come from variables. A task moves a watermark on, and removes a flag that it has dealt with."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Variable, task


@task
def say_settings():
    settings = Variable.get("variables_settings", deserialize_json=True)
    Variable.set("variables_watermark", {"id": settings["batch"] + 1}, description="The last row read", serialize_json=True)
    Variable.delete("variables_rebuild")
    return [settings, Variable.get("variables_rebuild", default="gone"), len(Variable.get("variables_api_key"))]


with DAG("variables"):
    say_settings() >> BashOperator(
        task_id="say_template",
        bash_command="echo {{ var.json.variables_watermark.id }} {{ var.value.variables_env }} {{ var.value.get('variables_no', 'none') }}",
    )
