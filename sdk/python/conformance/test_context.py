"""TaskInstance, DagRun, XCom, DagModel and the context, beside those of Airflow 2.11."""

import datetime as dt

import pytest
from surface import Subject, compare

from baram_sdk import context, unsupported
from baram_sdk.baseoperator import BaseOperator
from baram_sdk.dag import DAG

_TASK = """
from airflow.models import DAG, BaseOperator
task = BaseOperator(task_id="t", dag=DAG("d", schedule=None))
"""


def refused(model, attributes=""):
    """Returns a use of each refused method of a class, and of each of some attributes."""
    uses = {name: getattr(model, name) for name in unsupported.REFUSED_METHODS.get(model.__name__, ())}
    return uses | {name: lambda name=name: getattr(model._baram_of(), name) for name in attributes.split()}


def test_task_instance(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.taskinstance.TaskInstance", _TASK + "it = TaskInstance(task, run_id='r')"),
        refused=refused(
            context.TaskInstance,
            """clear_next_method_args emit_state_change_metric ensure_dag init_on_load init_run_context metadata
            queued_by_job registry rendered_task_instance_fields task_instance_note""",
        ),
        harmless={"Providers, which take Baram for Airflow 3, may name a run": "xcom_pull(run_id)"},
    )


def test_task_instance_key(airflow2):
    compare(airflow2, Subject("airflow.models.taskinstancekey.TaskInstanceKey", "it = TaskInstanceKey('d', 't', 'r')"))


def test_dag_run(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.dagrun.DagRun", "it = DagRun('d', 'manual__2024-01-01T00:00:00+00:00')"),
        refused=refused(
            context.DagRun,
            "DEFAULT_DAGRUNS_TO_EXAMINE creating_job dag_run_note metadata registry serialized_dag validate_run_id",
        ),
    )


def test_xcom(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.xcom.BaseXCom"),
        refused=refused(context.BaseXCom, "init_on_load metadata registry"),
        harmless={"Baram needs no session": "delete(session)"},
    )


def test_dag_model(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.dag.DagModel"),
        refused=refused(
            context.DagModel,
            """NUM_DAGS_PER_DAGRUN_QUERY dag_owner_links dataset_expression default_view get_default_view
            has_import_errors has_task_concurrency_limits is_paused_at_creation last_expired last_pickled
            max_active_runs max_active_tasks max_consecutive_failed_dag_runs metadata parent_dag pickle_id
            processor_subdir registry schedule_dataset_alias_references schedule_dataset_references schedule_datasets
            schedule_interval scheduler_lock serialized_dag task_outlet_dataset_references timetable_description""",
        ),
        harmless={"A DagModel that is made by hand is never stored": "(concurrency)"},
    )


def test_dataset_event(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.dataset.DatasetEvent"),
        refused=refused(context.DatasetEvent, "metadata registry"),
    )


def test_the_keys_of_the_context(airflow2):
    def known_keys():
        from airflow.utils.context import KNOWN_CONTEXT_KEYS

        return sorted(KNOWN_CONTEXT_KEYS)

    task = BaseOperator(task_id="t", dag=DAG("d", schedule=None))
    ti = context.TaskInstance(task, execution_date=dt.datetime(2024, 1, 1))
    # Airflow sets the first two only for callbacks, the third in a PythonOperator, and the last one never.
    others = {"exception", "reason", "templates_dict", "try_number"}
    assert {*ti.get_template_context(), *others} == set(airflow2.call(known_keys))


def helpers():
    import datetime as dt
    from types import SimpleNamespace

    from airflow import macros
    from airflow.utils import dates, timezone
    from airflow.utils.operator_helpers import context_to_airflow_vars

    spans = [None, 0, 0.5, 59, 3661, 86400 * 45, 86400 * 400, dt.timedelta(days=2, seconds=5), dt.timedelta(hours=-1)]
    made_up = {
        "task": SimpleNamespace(owner="me", email=["a@b.test", "c@d.test"]),
        "dag_run": SimpleNamespace(run_id="r"),
    }
    return {
        "td_format": [timezone.td_format(span) for span in spans],
        "epoch": str(timezone.utc_epoch()),
        "aware": [timezone.make_aware(None), str(timezone.make_aware(dt.datetime(2024, 1, 1)))],
        "timestamp": str(timezone.from_timestamp(86400.5, "Asia/Seoul")),
        "rounded": [
            str(
                dates.round_time(timezone.datetime(2024, 1, *time), dt.timedelta(days=2), timezone.datetime(2024, 1, 3))
            )
            for time in [(1,), (3,), (4,), (5,), (5, 23), (20, 1)]
        ],
        "to_the_hour": str(dates.round_time(timezone.datetime(2024, 1, 1, 5, 40), dt.timedelta(hours=1))),
        "units": [dates.infer_time_unit(seconds) for seconds in ([], [120], [121], [7201], [1, 172801])],
        "scaled": [dates.scale_time_units([90], unit) for unit in ("seconds", "minutes", "days")],
        "ds_add": [macros.ds_add("2024-02-28", 2), macros.ds_add("today", 0)],
        "variables": [context_to_airflow_vars(made_up, in_env_var_format=form) for form in (False, True)],
    }


def test_helpers(airflow2):
    ours, theirs = airflow2.both(helpers)
    assert ours == theirs


@pytest.mark.parametrize("module", ["airflow.macros", "airflow.utils.timezone", "airflow.utils.dates"])
def test_modules_have_airflows_functions(airflow2, module):
    def functions(name):
        import importlib
        import inspect

        found = inspect.getmembers(importlib.import_module(name), inspect.isfunction)
        return [short for short, function in found if function.__module__ == name and not short.startswith("_")]

    ours = __import__(module, fromlist=["*"])
    assert [name for name in airflow2.call(functions, module) if not hasattr(ours, name)] == []
