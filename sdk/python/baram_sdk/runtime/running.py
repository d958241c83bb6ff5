"""Runs one try of a task, or the callbacks for one event."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import json
import logging
import pkgutil
import signal
from collections.abc import Callable, Mapping
from typing import Any

from .. import active, datasets, exceptions, serde, server, timezone, triggers
from .. import context as contexts
from ..baseoperator import BaseOperator, Context, MappedOperator
from ..configuration import conf
from ..dag import DAG
from ..datasets import AssetAlias
from ..helpers import as_list, is_container
from ..operators import python, sensors
from ..states import XCOM_RETURN_KEY, TaskInstanceState
from . import failures, literals, loading, signals

_LONGEST_SHOWN_FIELD = 64 << 10
_YAML_OPERATORS: dict[str, type[BaseOperator]] = {
    "python": python.PythonOperator,
    "branch_python": python.BranchPythonOperator,
    "short_circuit": python.ShortCircuitOperator,
    "python_sensor": sensors.PythonSensor,
}

Job = dict[str, Any]


def run(job: Job, loaded: Callable[[], None]) -> dict[str, Any]:
    """Returns how the job ended, as the Go side reads it."""
    for section in ("webserver", "api"):
        conf.set(section, "base_url", job["base_url"])
    try:
        task, dag = _from_yaml(job) if job["kind"] == "function" else _from_file(job)
        loaded()
        if job["kind"] == "callback":
            return _call_back(dag, task, job)
        assert task
        _check_literals(task, job)
        return Try(task, job).run()
    except exceptions.AirflowSkipException as skip:
        _call_each(getattr(active.current.get("task"), "on_skipped_callback", None), active.current)
        return {"status": "skipped", "error": str(skip)}
    except exceptions.AirflowRescheduleException as pause:
        until = timezone.coerce_datetime(pause.reschedule_date).isoformat()
        rescheduled = getattr(active.current.get("task"), "reschedule", False)
        return {
            "status": "waiting",
            "until": until,
            "watch": pause.watch,
            "memo": pause.memo,
            "rescheduled": rescheduled,
        }
    except BaseException as error:
        failures.print_traceback(error)
        final = isinstance(error, exceptions.AirflowFailException | exceptions.AirflowSensorTimeout)
        classes = [name for name in job.get("exceptions") or () if _is_instance(error, name)]
        return {"status": "failed", "error": failures.describe(error), "no_retry": final, "exceptions": classes}


def _is_instance(error: BaseException, name: str) -> bool:
    """As in Airflow, a class of a retry policy that cannot be imported matches nothing."""
    try:
        return isinstance(error, pkgutil.resolve_name(name if "." in name else f"builtins.{name}"))
    except Exception as problem:
        logging.getLogger(__name__).warning("The retry_policy names %s, which is not a class here: %s", name, problem)
        return False


def _from_file(job: Job) -> tuple[BaseOperator | None, DAG]:
    dag_id, task_id = job["assignment"]["dag_id"], job["assignment"]["task_id"]
    contexts.parsing = contexts.ParsingContext(dag_id, task_id or None)
    dag = {dag.dag_id: dag for dag in loading.dags_in(loading.run_file(job["file"]))}.get(dag_id)
    if dag is None or (task_id and not dag.has_task(task_id)):
        raise exceptions.AirflowFailException(
            f"{job['file']} no longer defines {f'the task {task_id}' if dag else f'the DAG {dag_id}'}, "
            "so something that it reads has changed since its upload: push it again"
        )
    return dag.task_dict.get(task_id), dag


def _check_literals(task: BaseOperator, job: Job) -> None:
    expansion = (task._baram_mapped_group or task)._baram_expansion
    change = expansion and literals.describe_change(expansion.describe(), job)
    if change:
        raise exceptions.AirflowFailException(change)


def _from_yaml(job: Job) -> tuple[BaseOperator, DAG]:
    """Builds the operator that a document describes. The Go side has rendered its arguments."""
    arguments = {name: value for name, value in job["arguments"].items() if value is not None}
    module, _, name = arguments.pop("python_callable").partition(":")
    owner = importlib.import_module(module.removesuffix(".py").replace("/", "."))
    function: Any = functools.reduce(getattr, name.split("."), owner)
    function = getattr(function, "function", function) if hasattr(function, "expand") else function
    dag = DAG(job["assignment"]["dag_id"], params=job["params"])
    task = _YAML_OPERATORS[job["operator"]](python_callable=function, dag=dag, **arguments)
    task.upstream_task_ids, task.downstream_task_ids = set(job["upstream"] or ()), set(job["downstream"] or ())
    task.inlets = [datasets.from_document(written) for written in job["inlets"] or ()]
    task.outlets = [datasets.from_document(written) for written in job["outlets"] or ()]
    task.template_fields = ()
    return task, dag


class Try:
    def __init__(self, task: BaseOperator, job: Job) -> None:
        self.job = job
        self.context = context = contexts.start(task, job)
        if isinstance(task, MappedOperator):
            task = context["task"] = context["ti"].task = task.unmap(context)
            context["params"] = contexts.merged_params(context["ti"])
        self.task = task

    def run(self) -> dict[str, Any]:
        task, context = self.task, self.context
        signals.on_termination(self._stop)
        if task.template_fields:
            task.resolve_template_files()
            task.render_template_fields(context)
            server.call("rendered", fields={name: _shown(getattr(task, name)) for name in task.template_fields})
        try:
            value = self._execute()
        except BaseException:
            with contextlib.suppress(Exception):  # The task's own error matters more.
                self._name_instance()
            raise
        self._name_instance()
        xcoms = self._xcoms(value) if task.do_xcom_push and value is not None else {}
        task.post_execute(context, value)
        accessors, events = context["outlet_events"], []
        for outlet in as_list(task.outlets):
            if isinstance(outlet, AssetAlias):
                added = accessors[outlet].added.items()
                events += [{"alias": outlet.name, "uri": uri, "extra": extra} for uri, extra in added]
            elif datasets.identify(outlet) and accessors[outlet].extra:
                events.append({**datasets.identify(outlet), "extra": accessors[outlet].extra})
        return {
            "status": "success",
            "value": xcoms.pop(XCOM_RETURN_KEY, None),
            "xcoms": xcoms,
            "outlet_events": json.loads(json.dumps(events)),  # What is not JSON fails here, as the task's error.
        }

    def _stop(self) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.task.on_kill()
        raise exceptions.AirflowTaskTerminated("the task was told to stop")

    def _execute(self) -> Any:
        task, context = self.task, self.context
        memo = self.job["assignment"].get("memo")
        step: Callable[[], Any] = functools.partial(task.execute, context)
        if isinstance(memo, dict):
            step = functools.partial(self._resume, **serde.deserialize(memo))
        else:
            task.pre_execute(context)
            _call_each(task.on_execute_callback, context)
        while True:
            try:
                return python.finish(step(), context)
            except exceptions.TaskDeferred as deferred:
                step = self._wait(deferred)
            except SystemExit as exit:
                if exit.code:
                    raise
                return None

    def _wait(self, deferred: exceptions.TaskDeferred) -> Callable[[], Any]:
        trigger, method, kwargs = deferred.trigger, deferred.method_name, deferred.kwargs or {}
        if type(trigger) in (triggers.DateTimeTrigger, triggers.TimeDeltaTrigger) and deferred.timeout is None:
            method = "" if trigger.end_from_trigger else method
            memo = serde.serialize({"method": method, "kwargs": kwargs, "event": trigger.moment})
            raise exceptions.AirflowRescheduleException(trigger.moment, memo=memo)
        self.task.log.info("Waiting for the trigger %s", type(trigger).__name__)
        trigger.task_instance = self.context["ti"]
        return functools.partial(self._resume, method, kwargs, triggers.wait_for(trigger, deferred.timeout))

    def _resume(self, method: str, kwargs: dict[str, Any], event: Any) -> Any:
        return self.task.resume_execution(method, {**kwargs, "event": event}, self.context) if method else None

    def _name_instance(self) -> None:
        if template := self.context["ti"].is_mapped and self.context["map_index_template"]:
            name = self.task.get_template_env().from_string(template).render(self.context)
            server.call("map_index", value=str(name))

    def _xcoms(self, value: Any) -> dict[str, Any]:
        if self.job["kind"] == "function":  # The Go side splits a document's multiple_outputs.
            return {XCOM_RETURN_KEY: serde.plain(value)}
        outputs = {}
        if self.task.multiple_outputs:
            if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
                raise TypeError(f"with multiple_outputs the result must be a dict with text keys, not {value!r:.100}")
            outputs = dict(value)
        outputs[XCOM_RETURN_KEY] = value
        return {
            key: _for_mapping(item) if key in self.job["mapped_keys"] else serde.serialize(item)
            for key, item in outputs.items()
        }


def _for_mapping(value: Any) -> Any:
    """The scheduler counts the items of a JSON list or object, so the value must not be wrapped in a tag."""
    if not is_container(value):
        raise TypeError(f"another task expands over this result, so it must be a list or a dict, not {value!r:.100}")
    return serde.serialize(value if isinstance(value, Mapping) else list(value))


def _shown(value: Any) -> Any:
    try:
        text = json.dumps(value, default=str, allow_nan=False)
    except (TypeError, ValueError):
        text = json.dumps(str(value))
    # Not cut short, since half a secret would no longer be masked.
    return json.loads(text) if len(text) <= _LONGEST_SHOWN_FIELD else f"({len(text)} characters, too long to show)"


def _call_each(callbacks: Any, context: Context) -> list[str]:
    """Returns the errors. As in Airflow, one callback's failure stops neither the others nor the task."""
    errors = []
    for callback in as_list(callbacks):
        try:
            callback(context)
        except Exception as error:
            logging.getLogger(__name__).exception("A callback failed")
            errors.append(failures.describe(error))
    return errors


def _call_back(dag: DAG, task: BaseOperator | None, job: Job) -> dict[str, Any]:
    context = contexts.start(task, job, job["state"]) if task else _context_of_run(dag, job)
    ti, ended = context["ti"], timezone.parse(job["end_date"])
    if task:
        ti.end_date, ti.duration = ended, (ended - ti.start_date).total_seconds()
        if job["error"]:
            context["exception"] = _exception(job["error"])
    else:
        context["reason"] = job["error"] or ("success" if job["state"] == "success" else "task_failure")
    if errors := _call_each(getattr(task or dag, job["attribute"]), context):
        return {"status": "failed", "error": "; ".join(errors)}
    return {"status": "success"}


def _context_of_run(dag: DAG, job: Job) -> Context:
    """As in Airflow, a run's callback gets the context of one of its tasks: here a failed one, if there is one."""
    instances = contexts.DagRun(job["assignment"]["run"], dag).get_task_instances()
    failed = [ti for ti in instances if ti.state == TaskInstanceState.FAILED]
    chosen = next(reversed(failed or instances), None)
    task = chosen.task if chosen and chosen.task.has_dag() else BaseOperator("none", dag=dag)
    assignment = {"run": job["assignment"]["run"], "start_date": job["assignment"]["run"]["start_date"]}
    return contexts.start(task, {**job, "assignment": assignment}, chosen and chosen.state or "")


def _exception(error: str) -> BaseException:
    """Only the error's text outlives the try. This has that text, and a class of the name that it starts with."""
    name, _, message = error.partition(": ")
    if not (name.isidentifier() and name[0].isupper() and message):
        return exceptions.AirflowException(error)
    known = getattr(builtins, name, None) or getattr(exceptions, name, None)
    base = known if isinstance(known, type) and issubclass(known, BaseException) else Exception
    kind = type(name, (base,), {"__init__": BaseException.__init__, "__str__": BaseException.__str__})
    return kind(message)  # type: ignore[no-any-return]
