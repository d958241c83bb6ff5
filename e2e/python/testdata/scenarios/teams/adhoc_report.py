"""A form of typed params, partly overridden by the trigger."""
import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models.param import Param
from airflow.operators.bash import BashOperator

with DAG(
    "adhoc_report",
    dag_display_name="Ad hoc report",
    schedule=None,
    start_date=datetime.datetime(2024, 1, 1),
    params={
        "countries": Param(["DE"], type="array", items={"type": "string"}, title="Countries"),
        "limit": Param(10, type="integer", minimum=1, maximum=100),
        "format": Param("csv", enum=["csv", "xlsx"], values_display={"csv": "CSV", "xlsx": "Excel"}),
        "since": Param("2024-01-15", type="string", format="date"),
        "note": Param(None, type=["null", "string"], section="Optional"),
        "dry_run": False,
    },
) as dag:

    @task
    def settings(params):
        return dict(params)

    @task(params={"format": "xlsx", "sheet": "Summary"})
    def workbook(**context):
        params = context["params"]
        return [params["format"], params["sheet"], params["limit"], context["dag"].params["since"]]

    query = BashOperator(
        task_id="query",
        bash_command="echo {{ params.countries | join(',') }} limit={{ params.limit }} {{ params.note or 'no-note' }}{% if not params.dry_run %} live{% endif %}",
    )
    settings() >> query >> workbook()
