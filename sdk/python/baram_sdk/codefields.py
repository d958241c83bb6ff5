"""Knows which of an operator's fields are run as a command or as SQL, and has them escaped before they are."""

from __future__ import annotations

import ast
import functools
import inspect
import re
import shlex
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from . import server, shellguard
from .active import current
from .exceptions import AirflowFailException

# A provider says what a field holds through template_fields_renderers, which is meant for Airflow's UI. Not all do.
_RENDERERS = {"bash": "shell", "sh": "shell", **dict.fromkeys(("sql", "mysql", "postgresql", "tsql", "hql"), "sql")}
_SQL_NAME = re.compile(r"sql\d?|hql|\w+_sql|sql_(query|statements?)|(\w+_)?(pre|post)operator|\w+_clause")
_SHELL_NAME = re.compile(r"(bash_|shell_|ssh_|remote_|post_submit_)?(command|cmd)|post_submit_commands")
# These names state the language. The others only suggest one: a `command` may be for a chat bot.
_STATES_LANGUAGE = re.compile(r"sql\d?|hql|\w+_sql|sql_(query|statements?)|(bash|shell|ssh)_(command|cmd)")
# These are SQL only in an operator that works on a database.
_DATABASE_FIELD = re.compile(r"query|(\w+_)?table(_name)?|(min|max)_threshold")
_DATABASE_OPERATOR = re.compile(
    r"sql|athena|redshift|snowflake|oracle|trino|presto|hive|GenericTransfer", re.IGNORECASE
)
# The requests of AWS's and Google's operators that have the commands of containers, and that have commands for a shell.
_CONTAINERS = ("overrides", "container_overrides", "node_overrides")
_SCRIPTS = {"run_command_kwargs": "Parameters.commands"}

# What has been escaped in this process, as its language and its texts.
_done: set[tuple[str, ...]] = set()


class _Field(NamedTuple):
    attribute: str
    language: str  # "shell", "sql" or "container"
    keys: tuple[str, ...] = ()  # The way to the code inside the attribute's value.
    guessed: bool = False  # It may be no code at all, so a trigger's text in it is never changed.


def _fields(operator: Any) -> Iterator[_Field]:
    renderers = getattr(operator, "template_fields_renderers", None) or {}
    for path, renderer in renderers.items():
        attribute, *keys = path.split(".")
        if keys and renderer in _RENDERERS:
            yield _Field(attribute, _RENDERERS[renderer], tuple(keys))
    for name in dict.fromkeys((*operator.template_fields, *operator._baram_shell_fields)):
        if name in ("cmds", "arguments") and hasattr(operator, "cmds"):
            yield _Field(name, "container")
        elif name in ("command", "entrypoint") and _runs_container(operator):
            yield _Field(name, "container")
        elif name in _CONTAINERS:
            yield _Field(name, "container")
        elif name in _SCRIPTS:
            yield _Field(name, "shell", tuple(_SCRIPTS[name].split(".")))
        elif renderers.get(name) in _RENDERERS:
            yield _Field(name, _RENDERERS[renderers[name]])
        elif name in operator._baram_shell_fields:
            yield _Field(name, "shell")
        elif name in renderers and _is_guess(operator, name):
            continue  # Its author has said that it is something else.
        elif _SHELL_NAME.fullmatch(name):
            yield _Field(name, "shell", guessed=_is_guess(operator, name))
        elif _SQL_NAME.fullmatch(name) or (_DATABASE_FIELD.fullmatch(name) and _works_on_database(operator)):
            yield _Field(name, "sql", guessed=_is_guess(operator, name))


def _is_guess(operator: Any, name: str) -> bool:
    """Tells whether only a vague name suggests that a field is code. What providers mean by theirs is known."""
    providers = (kind for kind in type(operator).__mro__ if kind.__module__.startswith(("airflow.", "baram_sdk.")))
    listed = (getattr(kind, "template_fields", ()) for kind in providers)
    is_providers = any(isinstance(fields, Collection) and name in fields for fields in listed)
    return not is_providers and not _STATES_LANGUAGE.fullmatch(name)


def _runs_container(operator: Any) -> bool:
    return hasattr(operator, "entrypoint") or isinstance(getattr(operator, "command", None), list | tuple)


def _works_on_database(operator: Any) -> bool:
    return any(_DATABASE_OPERATOR.search(kind.__name__) for kind in type(operator).__mro__)


def attributes(operator: Any) -> set[str]:
    """Returns the names of the attributes that hold code."""
    return {field.attribute for field in _fields(operator)}


def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps execute or poke, since code can be set after rendering: by a subclass, a hook or a task's function."""
    if inspect.iscoroutinefunction(method):
        return method

    @functools.wraps(method)
    def wrapper(self: Any, *args: Any, **kwargs: Any) -> Any:
        escape(self, current)
        return method(self, *args, **kwargs)

    return wrapper


def escape(operator: Any, context: Mapping[str, Any]) -> None:
    """Escapes a trigger's text in each of the operator's fields of code, or fails the task."""
    if not shellguard.applies(context):
        return
    for field in _fields(operator):
        value = getattr(operator, field.attribute, None)
        try:
            if field.language == "container":
                _escape_container(operator, field.attribute, context)
            elif value:
                _set(operator, field.attribute, _within(value, field.keys, _escaper(operator, field, context)))
        except AirflowFailException as error:
            raise AirflowFailException(f"{field.attribute}: {error}{_advice(field)}") from None
    env = getattr(operator, "env", None) if operator._baram_shell_fields else None
    if env and isinstance(env, Mapping):
        shellguard.check_environment(env, context)


def _advice(field: _Field) -> str:
    if not field.guessed:
        return ""
    renderer = "bash" if field.language == "shell" else "sql"
    return (
        f". Only its name suggests that {field.attribute} is code: in the operator's template_fields_renderers, "
        f'call it "{renderer}" to have the value escaped, or "text" if it is not code'
    )


def _set(operator: Any, attribute: str, value: Any) -> None:
    # An attribute may be a property with no setter.
    if value is not getattr(operator, attribute, None) and value != getattr(operator, attribute, None):
        setattr(operator, attribute, value)


def _within(value: Any, keys: tuple[str, ...], change: Callable[[str], str]) -> Any:
    """Returns value with a change made to each text that the keys lead to. A list counts for all its items."""
    if type(value) in (list, tuple):
        return type(value)(_within(item, keys, change) for item in value)
    if keys and isinstance(value, dict) and keys[0] in value:
        return {**value, keys[0]: _within(value[keys[0]], keys[1:], change)}
    return change(value) if isinstance(value, str) and not keys else value


def _escaper(operator: Any, field: _Field, context: Mapping[str, Any]) -> Callable[[str], str]:
    language = field.language

    def change(text: str) -> str:
        if (language, text) in _done:
            return text
        if language == "sql" and "%(" in text and getattr(operator, "parameters", None):
            shellguard.escape("placeholders", [text], context)
        connection_type = _connection_type(operator) if language == "sql" else ""
        if field.guessed:  # It stays out of _done, since a field that is surely code is held to stricter rules.
            return shellguard.escape(language, [text], context, connection_type, guessed=True)[0]
        return _escaped(language, [text], context, connection_type)[0]

    return change


def _escaped(language: str, texts: list[str], context: Mapping[str, Any], connection_type: str = "") -> list[str]:
    if not any(texts) or (language, *texts) in _done:
        return texts
    escaped = shellguard.escape(language, texts, context, connection_type)
    _done.add((language, *escaped))
    return escaped


def _connection_type(operator: Any) -> str:
    """Returns the type of the connection that the operator's SQL goes through, or nothing if that is not plain."""
    if any("BigQuery" in kind.__name__ for kind in type(operator).__mro__):
        return "gcpbigquery"
    # An operator that has several connections, as a transfer does, may send its SQL through any of them.
    names = [name for name in vars(operator) if name.endswith("conn_id") and not re.match("aws|gcp|slack", name)]
    ids = {getattr(operator, name) for name in names if isinstance(getattr(operator, name), str)}
    types = {connection_type_of(conn_id) for conn_id in ids}
    return types.pop() if len(types) == 1 else ""


def connection_type_of(conn_id: str) -> str:
    """The runtime for Airflow 3 replaces it."""
    return str((server.find("connection", key=conn_id) or {}).get("conn_type", ""))


def _escape_container(operator: Any, attribute: str, context: Mapping[str, Any]) -> None:
    if attribute in _CONTAINERS:
        _set(operator, attribute, _escape_request(getattr(operator, attribute, None), context))
        return
    first, second = ("cmds", "arguments") if attribute in ("cmds", "arguments") else ("entrypoint", "command")
    program, arguments = getattr(operator, first, None), getattr(operator, second, None)
    if isinstance(arguments, str) and first == "entrypoint":
        _set(operator, second, _escape_line(program, arguments, context))
        return
    if isinstance(program, str):
        program = _escape_line(None, program, context)
    words, rest = _words(program), _words(arguments)
    # A pod's arguments go to its image's own program. Docker's command is as a rule the program itself.
    may_be_no_program = first == "entrypoint" and not hasattr(operator, first) and _is_guess(operator, second)
    language = "arguments" if (first == "cmds" and not words) or may_be_no_program else "command"
    escaped = _escaped(language, words + rest, context)
    if escaped != words + rest:
        _set(operator, first, escaped[: len(words)] or program)
        _set(operator, second, escaped[len(words) :] or arguments)
    elif isinstance(program, str):
        _set(operator, first, program)


def _words(value: Any) -> list[str]:
    """Reads a command as Docker's operator does."""
    if isinstance(value, str):
        value = ast.literal_eval(value.strip()) if _is_list(value) else shlex.split(value)
    return [str(word) for word in value] if isinstance(value, list | tuple) else []


def _is_list(line: str) -> bool:
    return line.lstrip().startswith("[")


def _escape_line(program: Any, line: str, context: Mapping[str, Any]) -> str:
    """Escapes a command that is given as one string, which Docker's operator splits into words or reads as a list."""
    if not _is_list(line):
        return _escaped("words", [shlex.join(_words(program)) + " ", line], context)[1]
    line = _escaped("python", [line], context)[0]
    _escaped("command", _words(program) + _words(line), context)
    return line


def _escape_request(value: Any, context: Mapping[str, Any]) -> Any:
    """Escapes the commands of the containers in a request to a service that runs them."""
    if isinstance(value, list):
        return [_escape_request(item, context) for item in value]
    if not isinstance(value, dict):
        return value
    escaped = {key: _escape_request(item, context) for key, item in value.items()}
    for key in ("command", "args"):
        if isinstance(value.get(key), list) and all(isinstance(word, str) for word in value[key]):
            escaped[key] = _escaped("arguments", value[key], context)
    return escaped
