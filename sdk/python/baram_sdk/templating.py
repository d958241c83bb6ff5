"""Renders an operator's template fields with Jinja2."""

from __future__ import annotations

import os
import types
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import jinja2
import jinja2.nativetypes
import jinja2.sandbox

from . import codefields, shellguard
from .log import LoggingMixin
from .params import Resolvable


class _Sandboxed(jinja2.sandbox.SandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # Airflow lets templates read names with one leading underscore.
        return not jinja2.sandbox.is_internal_attribute(obj, attr)


class _Native(_Sandboxed, jinja2.nativetypes.NativeEnvironment): ...


def _formatter(pattern: str) -> Callable[[Any], str | None]:
    return lambda moment: None if moment is None else moment.strftime(pattern)


DATE_FILTERS: dict[str, Callable[[Any], Any]] = {
    "ds": _formatter("%Y-%m-%d"),
    "ds_nodash": _formatter("%Y%m%d"),
    "ts": lambda moment: moment and moment.isoformat(),
    "ts_nodash": _formatter("%Y%m%dT%H%M%S"),
    "ts_nodash_with_tz": lambda moment: moment and moment.isoformat().replace("-", "").replace(":", ""),
}


def make_environment(*, native: bool = False, **options: Any) -> jinja2.Environment:
    options = {"undefined": jinja2.StrictUndefined, "extensions": ["jinja2.ext.do"], **options}
    environment = (_Native if native else _Sandboxed)(**options)
    environment.filters.update(DATE_FILTERS, quote=shellguard.quote, safe=shellguard.safe)
    return environment


class Templater(LoggingMixin):
    """The method names and signatures are Airflow's, since providers override them."""

    template_fields: Collection[str] = ()
    template_ext: Sequence[str] = ()
    # The template fields that a shell runs.
    _baram_shell_fields: Collection[str] = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in vars(cls).keys() & {"execute", "poke"}:
            if isinstance(vars(cls)[name], types.FunctionType):
                setattr(cls, name, codefields.guarded(vars(cls)[name]))

    def get_template_env(self, dag: Any = None) -> jinja2.Environment:
        return dag.get_template_env() if dag else make_environment()

    def prepare_template(self) -> None:
        """Runs after template files are read and before they are rendered."""

    def resolve_template_files(self) -> None:
        """Replaces the name of a template file with its text. A missing file is reported when it is rendered."""
        environment = None
        for field in self.template_fields:
            name = getattr(self, field, None)
            if isinstance(name, str) and self._baram_names_file(name):
                environment = environment or self.get_template_env()
                try:
                    setattr(self, field, _read(environment, name))
                except jinja2.TemplateNotFound:
                    continue
        self.prepare_template()

    def _baram_names_file(self, text: str) -> bool:
        return text.endswith(tuple(self.template_ext))

    def render_template_fields(self, context: Mapping[str, Any], jinja_env: jinja2.Environment | None = None) -> None:
        final = set(getattr(self, "_final_ids", ()))
        self._do_render_template_fields(
            self, self.template_fields, context, jinja_env or self.get_template_env(), final
        )

    def _do_render_template_fields(
        self,
        parent: Any,
        template_fields: Iterable[str],
        context: Mapping[str, Any],
        jinja_env: jinja2.Environment,
        seen_oids: set[int],
    ) -> None:
        code = codefields.attributes(self) if parent is self else ()
        # A field that is listed twice is rendered once: its output may hold a trigger's text.
        for field in dict.fromkeys(template_fields):
            value = getattr(parent, field)
            if field in code and shellguard.applies(context):
                # An operator that a task has made as it runs may have a trigger's text in its very templates.
                environment = shellguard.for_code(jinja_env, built=context.get("task") is not self)
            else:
                environment = jinja_env
            if callable(value) and not isinstance(value, type) and _takes_context(value):
                rendered = value(context=context, jinja_env=jinja_env)
            else:
                rendered = self.render_template(value, context, environment, seen_oids)
            if rendered is not value:
                setattr(parent, field, rendered)
        if parent is self:
            codefields.escape(self, context)

    def _baram_render_command(self, text: str, context: Mapping[str, Any], jinja_env: jinja2.Environment) -> str:
        """Renders a command that the task has built. It is escaped when it is about to run."""
        if shellguard.applies(context):
            jinja_env = shellguard.for_code(jinja_env, built=not self._baram_names_file(text))
        return str(self.render_template(text, context, jinja_env))

    def render_template(
        self,
        content: Any,
        context: Mapping[str, Any],
        jinja_env: jinja2.Environment | None = None,
        seen_oids: set[int] | None = None,
    ) -> Any:
        """Returns content with every template and XComArg in it replaced. Objects in seen_oids are left alone."""
        seen = set() if seen_oids is None else seen_oids
        if id(content) in seen:
            return content
        if not content and isinstance(content, (dict, list, tuple, type(None))):
            return content
        environment = jinja_env or self.get_template_env()

        def render(item: Any) -> Any:
            return self.render_template(item, context, environment, seen)

        if isinstance(content, str):
            source = _read(environment, content) if self._baram_names_file(content) else content
            if shellguard.is_for_code(environment):
                result = shellguard.render(source, context, environment, plain=_is_plain(source, environment))
            elif _is_plain(source, environment):
                return source
            else:
                result = environment.from_string(source).render(context)
            if isinstance(result, jinja2.StrictUndefined):  # Native rendering returns it instead of printing it.
                result._fail_with_undefined_error()
            return result
        if isinstance(content, Resolvable):
            return content.resolve(context)
        if isinstance(content, tuple):
            return type(content)(*map(render, content)) if hasattr(content, "_fields") else tuple(map(render, content))
        if isinstance(content, list):
            return [render(item) for item in content]
        if isinstance(content, dict):
            return {key: render(item) for key, item in content.items()}
        if isinstance(content, set):
            return {render(item) for item in content}
        self._render_nested_template_fields(content, context, environment, seen)
        return content

    def _render_nested_template_fields(
        self, content: Any, context: Mapping[str, Any], jinja_env: jinja2.Environment, seen_oids: set[int]
    ) -> None:
        fields = getattr(content, "template_fields", None)
        if fields and not isinstance(content, type) and id(content) not in seen_oids:
            seen_oids.add(id(content))
            self._do_render_template_fields(content, fields, context, jinja_env, seen_oids)


def _is_plain(source: str, environment: jinja2.Environment) -> bool:
    """Tells whether rendering would change nothing. Compiling a template takes as long as a short task."""
    if isinstance(environment, _Native) or environment.line_statement_prefix or environment.line_comment_prefix:
        return False
    starts = (environment.variable_start_string, environment.block_start_string, environment.comment_start_string)
    return not any(mark in source for mark in (*starts, "\n", "\r"))


def _takes_context(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and ("jinja_env" in code.co_varnames or "context" in code.co_varnames)


def _read(environment: jinja2.Environment, name: str) -> str:
    try:
        if environment.loader is None:
            raise jinja2.TemplateNotFound(name)
        return environment.loader.get_source(environment, os.fspath(name))[0]
    except jinja2.TemplateNotFound:
        raise jinja2.TemplateNotFound(
            name,
            f"{name!r} ends like a template file, and there is none beside the DAG file or in template_searchpath. "
            "If it is not one, add a space at its end",
        ) from None
