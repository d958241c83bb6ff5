"""Airflow's methods that run tasks or write to its database, as a team's tests call them."""

from __future__ import annotations

import datetime as dt
from typing import Any

from .. import secrets, timezone
from ..baseoperator import BaseOperator
from ..dag import DAG
from ..dagrun import DagRun
from ..exceptions import AirflowException, UnsupportedError
from ..graph import check_cycle
from ..helpers import patch_environ
from ..states import DagRunType
from ..taskinstance import TaskInstance
from . import start
from .attempts import now
from .memory import Row
from .runs import Run


def test(
    dag: DAG,
    execution_date: dt.datetime | None,
    run_conf: dict[str, Any] | None,
    conn_file_path: str | None,
    variable_file_path: str | None,
    mark_success_pattern: Any,
) -> DagRun:
    dag.validate()
    check_cycle(dag)
    date = execution_date or timezone.utcnow()
    run = _create(dag, date, DagRunType.MANUAL.generate_run_id(date), conf=run_conf)
    connections = secrets.load_connections_dict(conn_file_path) if conn_file_path else {}
    variables = secrets.load_variables(variable_file_path) if variable_file_path else {}
    environment = {
        **{f"AIRFLOW_CONN_{conn_id}".upper(): connection.as_json() for conn_id, connection in connections.items()},
        **{f"AIRFLOW_VAR_{key}".upper(): str(value) for key, value in variables.items()},
    }
    with patch_environ(environment):
        run.to_end(mark_success_pattern)
    return _as_dag_run(run)


def _create(dag: DAG, date: dt.datetime, run_id: str, interval: Any = None, **given: Any) -> Run:
    fields = {
        "run_id": run_id,
        "run_type": str(DagRunType.from_run_id(run_id)),
        "state": "running",
        "external_trigger": False,
        "start_date": now(),
        "conf": {},
        **{name: value for name, value in given.items() if value is not None},
    }
    return Run.create(start(), dag, date, interval, **fields)


def _as_dag_run(run: Run) -> DagRun:
    dag_run = DagRun._baram_from(run.row, run.dag)
    dag_run._baram_fixed = frozenset()
    return dag_run


def create_dagrun(
    dag: DAG,
    state: str,
    execution_date: dt.datetime | None = None,
    run_id: str | None = None,
    start_date: dt.datetime | None = None,
    external_trigger: bool | None = False,
    conf: dict[str, Any] | None = None,
    run_type: str | None = None,
    session: Any = None,
    dag_hash: str | None = None,
    creating_job_id: int | None = None,
    data_interval: Any = None,
) -> DagRun:
    if not (run_id or (run_type and execution_date)):
        raise AirflowException("create_dagrun needs either a run_id, or both a run_type and an execution_date")
    date = timezone.coerce_datetime(execution_date or timezone.utcnow())
    run_id = run_id or DagRunType(run_type).generate_run_id(date)
    kind = DagRunType(run_type) if run_type else DagRunType.from_run_id(run_id)
    if data_interval is None and kind != DagRunType.MANUAL:
        data_interval = dag.infer_automated_data_interval(date)
    given = {
        "state": str(state),
        "run_type": str(kind),
        "external_trigger": external_trigger,
        "conf": conf,
        "start_date": start_date and timezone.coerce_datetime(start_date).isoformat(),
    }
    return _as_dag_run(_create(dag, date, run_id, data_interval, **given))


def clear(dag: DAG) -> int:
    """Resets the instances of all of the DAG's runs."""
    instances = [instance for instance in start().instances if instance["dag_id"] == dag.dag_id]
    for instance in instances:
        instance.pop("first_start_date", None)
        instance.update(state="none", max_tries=instance["try_number"] + dag.get_task(instance["task_id"]).retries)
    return len(instances)


def _stored(ti: TaskInstance) -> tuple[Run, Row]:
    """Returns an instance's run and row, which are made if the test has made only the instance."""
    memory, dag = start(), ti.task.dag
    row = memory.run_of(ti.dag_id, ti.run_id)
    run = Run(memory, dag, row) if row else _create(dag, ti.execution_date, ti.run_id)
    instances = (instance for instance in run.instances(ti.task_id) if instance["map_index"] == ti.map_index)
    return run, next(instances, None) or run.add_instance(ti.task, ti.map_index)


def run_instance(
    ti: TaskInstance,
    verbose: bool = True,
    ignore_all_deps: bool = False,
    ignore_depends_on_past: bool = False,
    wait_for_past_depends_before_skipping: bool = False,
    ignore_task_deps: bool = False,
    ignore_ti_state: bool = False,
    mark_success: bool = False,
    test_mode: bool = False,
    session: Any = None,
) -> None:
    """Makes one try, and raises its error. As in Airflow, an instance that is not ready is left as it is."""
    if test_mode:
        raise UnsupportedError("TaskInstance.run with test_mode is not supported: leave it out")
    run, instance = _stored(ti)
    has_succeeded = instance["state"] == "success" and not ignore_ti_state
    if has_succeeded or not (ignore_all_deps or ignore_task_deps or run.is_ready(ti.task, ti.map_index)):
        return
    if mark_success:
        set_state(ti, "success")
        return
    attempt = run.attempt(ti.task, instance)
    ti.refresh_from_db()
    ti.task = attempt.context["task"]
    if attempt.error:
        raise attempt.error


def set_state(ti: TaskInstance, state: str | None, session: Any = None) -> bool:
    instance = _stored(ti)[1]
    has_changed = instance["state"] != str(state or "none")
    instance["state"] = str(state or "none")
    ti.refresh_from_db()
    return bool(has_changed)


def run_task(
    task: BaseOperator,
    start_date: dt.datetime | None = None,
    end_date: dt.datetime | None = None,
    ignore_first_depends_on_past: bool = True,
    wait_for_past_depends_before_skipping: bool = False,
    ignore_ti_state: bool = False,
    mark_success: bool = False,
    session: Any = None,
) -> None:
    """Runs the task for each of its DAG's dates in a range."""
    dag = task.dag
    first = timezone.coerce_datetime(start_date or task.start_date)
    last = timezone.coerce_datetime(end_date or task.end_date or timezone.utcnow())
    for info in dag.iter_dagrun_infos_between(first, last, align=False):
        date = info.logical_date
        dag_run = dag.get_dagrun(date) or _as_dag_run(
            _create(dag, date, DagRunType.MANUAL.generate_run_id(date), info.data_interval)
        )
        run_instance(
            TaskInstance(task, run_id=dag_run.run_id), ignore_ti_state=ignore_ti_state, mark_success=mark_success
        )


METHODS = {
    "DAG.create_dagrun": create_dagrun,
    "DAG.clear": clear,
    "TaskInstance.run": run_instance,
    "TaskInstance.set_state": set_state,
    "BaseOperator.run": run_task,
}
