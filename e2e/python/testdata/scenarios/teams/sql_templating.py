"""SQL built from a team's own macros and filters."""
from datetime import datetime

from airflow import DAG
from airflow.models.baseoperator import BaseOperator, chain


def fiscal_quarter(day):
    return f"FY{day.year + (day.month >= 4)}Q{(day.month - 4) % 12 // 3 + 1}"


class SqlOperator(BaseOperator):
    template_fields = ("sql", "parameters")
    template_ext = (".sql",)
    template_fields_renderers = {"sql": "sql", "parameters": "json"}

    def __init__(self, sql, parameters=None, **kwargs):
        super().__init__(**kwargs)
        self.sql = sql
        self.parameters = parameters

    def execute(self, context):
        return {"sql": self.sql, "parameters": self.parameters}


with DAG(
    "sql_templating",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    user_defined_macros={"fiscal_quarter": fiscal_quarter, "env": "prod"},
    user_defined_filters={"in_list": lambda items: ", ".join(f"'{item}'" for item in items)},
    params={"channels": ["web", "store"], "metrics": ["gross", "net"]},
):
    chain(
        SqlOperator(task_id="purge", sql="DELETE FROM {{ env }}_{{ var.value.sql_templating_schema }}.sales WHERE day < '{{ macros.ds_add(ds, -30) }}'"),
        SqlOperator(
            task_id="build",
            sql="""
SELECT '{{ fiscal_quarter(logical_date) }}'
{%- for m in params.metrics %}, SUM({{ m }}) AS {{ m }}_{{ loop.index }}{% endfor %}
FROM sales WHERE channel IN ({{ params.channels | in_list }})
""",
            parameters={"from": "{{ (logical_date - macros.dateutil.relativedelta.relativedelta(months=1)) | ds }}", "to": "{{ logical_date.subtract(days=1) | ds }}", "n": 5},
        ),
        SqlOperator(task_id="grants", sql=["ANALYZE sales_{{ macros.ds_format(ds, '%Y-%m-%d', '%Y%m') }}", "-- {{ run_id }} {{ ts_nodash_with_tz }} {{ task.owner }}"]),
    )
