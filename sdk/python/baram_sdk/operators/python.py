"""Operators that call a function."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from .. import server, yields
from ..baseoperator import BaseOperator, Context
from ..exceptions import AirflowException
from ..helpers import determine_kwargs
from .basic import BranchMixIn, SkipMixin


def call_with_context(operator: Any, context: Context) -> Any:
    """Calls an operator's function with its own arguments, and whichever context values the function names."""
    context["templates_dict"] = getattr(operator, "templates_dict", None)
    context.update(operator.op_kwargs)
    kwargs = determine_kwargs(operator.python_callable, operator.op_args, context)
    return finish(operator.python_callable, operator.python_callable(*operator.op_args, **kwargs), context)


def finish(function: Callable[..., Any], result: Any, context: Context) -> Any:
    """Runs a coroutine, or a generator of dataset Metadata, to its end. Any other result is returned as it is."""
    if inspect.iscoroutine(result):
        import asyncio  # Slow to import, and few tasks come here.

        return asyncio.run(result)
    # A generator that a plain function returns is its result.
    is_generator = inspect.isgenerator(result) and inspect.isgeneratorfunction(inspect.unwrap(function))
    return yields.drain(result, context) if is_generator else result


class PythonOperator(BaseOperator):
    BLUE = ui_color = "#ffefeb"
    shallow_copy_attrs: Sequence[str] = ("python_callable", "op_kwargs")
    template_fields: Collection[str] = ("templates_dict", "op_args", "op_kwargs")

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        templates_dict: dict[str, Any] | None = None,
        templates_exts: Sequence[str] | None = None,
        show_return_value_in_logs: bool = True,
        **kwargs: Any,
    ) -> None:
        kwargs.pop("provide_context", None)  # Airflow 1 needed it.
        super().__init__(**kwargs)
        if not callable(python_callable):
            raise AirflowException(f"the python_callable of {self.task_id} is {python_callable!r}, not a function")
        self.python_callable = python_callable
        self.op_args = op_args or ()
        self.op_kwargs = op_kwargs or {}
        self.templates_dict = templates_dict
        self.show_return_value_in_logs = show_return_value_in_logs
        if templates_exts:
            self.template_ext = templates_exts

    def execute(self, context: Context) -> Any:
        context.update(self.op_kwargs)
        context["templates_dict"] = self.op_kwargs.get("templates_dict", self.templates_dict)
        self.op_kwargs = self.determine_kwargs(context)
        result = finish(self.python_callable, self.execute_callable(), context)
        if self.show_return_value_in_logs and result is not None:
            self.log.info("Returned value was: %s", result)
        return result

    def determine_kwargs(self, context: Mapping[str, Any]) -> Mapping[str, Any]:
        return determine_kwargs(self.python_callable, self.op_args, context)

    def execute_callable(self) -> Any:
        return self.python_callable(*self.op_args, **self.op_kwargs)


class BranchPythonOperator(PythonOperator, BranchMixIn):
    def execute(self, context: Context) -> Any:
        return self.do_branch(context, super().execute(context))


class ShortCircuitOperator(PythonOperator, SkipMixin):
    def __init__(self, *, ignore_downstream_trigger_rules: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ignore_downstream_trigger_rules = ignore_downstream_trigger_rules

    def execute(self, context: Context) -> Any:
        condition = super().execute(context)
        if not condition and self.downstream_task_ids:
            server.call("short_circuit", all=self.ignore_downstream_trigger_rules is True)
        return condition
