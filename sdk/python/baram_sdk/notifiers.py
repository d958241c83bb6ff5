"""Notifiers: callbacks that are objects with template fields."""

from __future__ import annotations

from typing import Any

from .templating import Templater

_SLA_ARGUMENTS = ("dag", "task_list", "blocking_task_list", "slas", "blocking_tis")


class BaseNotifier(Templater):
    def __init__(self, context: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.context = context or {}

    def notify(self, context: dict[str, Any]) -> None:
        import asyncio  # Slow to import, and few tasks come here.

        asyncio.run(self.async_notify(context))

    async def async_notify(self, context: dict[str, Any]) -> None:
        raise NotImplementedError(f"{type(self).__name__} has no notify method")

    def __call__(self, *args: Any) -> None:
        """Takes a context, or the five arguments of an sla_miss_callback."""
        context = args[0] if len(args) == 1 else dict(zip(_SLA_ARGUMENTS, args, strict=True))
        # As in Airflow, one field's template can name another field.
        context = {**context, **{field: getattr(self, field) for field in self.template_fields}}
        self.render_template_fields(context, self.get_template_env(context.get("dag")))
        self.notify(context)
