"""The stock operators and sensors have the arguments and attributes of Airflow's."""

import pytest
from surface import Subject, differences

from baram_sdk.exceptions import UnsupportedError

SETUP = """
import datetime
from airflow import DAG
def function(): pass
with DAG("d", schedule=None):
    it = {name}(task_id="t", {arguments})
"""
BASE = Subject("airflow.models.BaseOperator", SETUP.format(name="BaseOperator", arguments=""))

CALL = "python_callable=function"
BRANCHES = "follow_task_ids_if_true='a', follow_task_ids_if_false='b'"
NOON = "datetime.time(12)"
# By import path, the arguments that make one.
OPERATORS = {
    "operators.bash.BashOperator": "bash_command='true'",
    "operators.branch.BaseBranchOperator": "",
    "operators.datetime.BranchDateTimeOperator": f"{BRANCHES}, target_lower={NOON}, target_upper=None",
    "operators.email.EmailOperator": "to='a', subject='b', html_content='c'",
    "operators.empty.EmptyOperator": "",
    "operators.latest_only.LatestOnlyOperator": "",
    "operators.python.PythonOperator": CALL,
    "operators.python.BranchPythonOperator": CALL,
    "operators.python.ShortCircuitOperator": CALL,
    "operators.python.PythonVirtualenvOperator": CALL,
    "operators.python.BranchPythonVirtualenvOperator": CALL,
    "operators.python.ExternalPythonOperator": f"{CALL}, python='/bin/python'",
    "operators.python.BranchExternalPythonOperator": f"{CALL}, python='/bin/python'",
    "operators.smooth.SmoothOperator": "",
    "operators.trigger_dagrun.TriggerDagRunOperator": "trigger_dag_id='a'",
    "operators.weekday.BranchDayOfWeekOperator": f"{BRANCHES}, week_day='monday'",
    "sensors.base.BaseSensorOperator": "",
    "sensors.bash.BashSensor": "bash_command='true'",
    "sensors.date_time.DateTimeSensor": "target_time='2024-01-01'",
    "sensors.date_time.DateTimeSensorAsync": "target_time='2024-01-01'",
    "sensors.external_task.ExternalTaskMarker": "external_dag_id='a', external_task_id='b'",
    "sensors.external_task.ExternalTaskSensor": "external_dag_id='a'",
    "sensors.filesystem.FileSensor": "filepath='a'",
    "sensors.python.PythonSensor": CALL,
    "sensors.time_delta.TimeDeltaSensor": "delta=datetime.timedelta()",
    "sensors.time_delta.TimeDeltaSensorAsync": "delta=datetime.timedelta()",
    "sensors.time_sensor.TimeSensor": f"target_time={NOON}",
    "sensors.time_sensor.TimeSensorAsync": f"target_time={NOON}",
    "sensors.weekday.DayOfWeekSensor": "week_day='monday'",
}


# By the reason why they cannot change a result, the members that differ and the arguments that only the SDK takes.
HARMLESS = {
    "it also takes Airflow 3's order of arguments, which providers use": "skip",
    "a link for the log": "yt_link",
    "Airflow 1 or the standard provider has it": """
        xcom_push logical_date fail_when_dag_is_paused deferrable start_from_trigger end_from_trigger trigger_kwargs
        use_task_execution_date use_task_execution_day expect_pendulum""",
    "its default is worked out as the task is made, and is the same": "timeout deferrable output_processor",
    "it raises an error that names it": "execute_complete",
}
EXCUSED = set(" ".join(HARMLESS.values()).split())


def arguments(path):
    """Returns each argument that the class or a base takes, with its default. It runs on both sides."""
    import importlib
    import inspect

    module, _, name = path.rpartition(".")
    found = {}
    for kind in getattr(importlib.import_module(module), name).__mro__:
        if kind.__name__ == "BaseOperator":
            return found
        if "__init__" in vars(kind):
            for parameter in inspect.signature(kind.__init__).parameters.values():
                if parameter.kind is parameter.KEYWORD_ONLY:
                    is_plain = isinstance(parameter.default, int | float | str | None)
                    found.setdefault(parameter.name, parameter.default if is_plain else "required, or an object")


def templated(path):
    import importlib

    module, _, name = path.rpartition(".")
    kind = getattr(importlib.import_module(module), name)
    return sorted(kind.template_fields), sorted(kind.template_ext)


@pytest.mark.parametrize("path", OPERATORS)
def test_arguments(airflow2, path):
    ours, theirs = airflow2.both(arguments, f"airflow.{path}")
    assert theirs.keys() <= ours.keys()
    assert {name for name in ours if ours[name] != theirs.get(name, "absent")} <= EXCUSED


@pytest.mark.parametrize("path", OPERATORS)
def test_attributes(airflow2, path):
    setup = SETUP.format(name=path.rpartition(".")[2], arguments=OPERATORS[path])
    found = differences(airflow2, Subject(f"airflow.{path}", setup))
    inherited = differences(airflow2, BASE)  # test_objects.py accounts for those.
    own = {name.partition("(")[0] for name, text in found.items() if inherited.get(name) != text}
    assert own - {""} <= EXCUSED


@pytest.mark.parametrize("path", OPERATORS)
def test_template_fields(airflow2, path):
    ours, theirs = airflow2.both(templated, f"airflow.{path}")
    if "TimeDelta" in path:  # The standard provider also renders a delta that is text.
        ours[0].remove("delta")
    assert ours == theirs


def test_what_needs_airflows_database_is_refused():
    from airflow.operators.trigger_dagrun import TriggerDagRunOperator
    from airflow.sensors.external_task import ExternalTaskSensor

    sensor = ExternalTaskSensor(task_id="t", external_dag_id="a")
    with pytest.raises(UnsupportedError, match="get_count"):
        sensor.get_count([], None, [])
    with pytest.raises(UnsupportedError, match="get_external_task_group_task_ids"):
        sensor.get_external_task_group_task_ids(None, [])
    with pytest.raises(UnsupportedError, match="execute_complete"):
        TriggerDagRunOperator(task_id="t", trigger_dag_id="a").execute_complete({})
