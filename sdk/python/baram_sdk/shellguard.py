"""Renders a command or SQL so that each piece's origin is known, and has the Go side escape a trigger's text in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jinja2
import jinja2.filters

from . import server
from .exceptions import AirflowException, AirflowFailException

_PLAIN_WORD = re.compile(r"[\w./:+@%=-]+", re.ASCII)
_GENERATED_RUN_ID = re.compile(r"[a-z_]+__[\dT:.-]+\+00:00", re.ASCII)
_UNSET = object()

# Whether this process runs a task on Airflow 3 itself. The Go side then knows the task, and the runs that it has read.
is_hosted_task = False
# The runs whose XComs or conf this process has read, as (dag_id, run_id). Their triggers' text may be in those values.
other_runs: set[tuple[str, str]] = set()
# How each text that was rendered for a field of code came about.
_drafts: dict[str, dict[str, Any]] = {}
# What has gone through the filter `safe`, such as an argument of a function that builds a command.
_trusted: set[str] = set()
# The notes of runs and task instances that this process has read.
_remarks: set[str] = set()


def note_run_id(dag_id: str, run_id: str) -> None:
    """Is told of each run whose id the task learns. One that Baram has not made up is its trigger's text."""
    if not _GENERATED_RUN_ID.fullmatch(run_id):
        other_runs.add((dag_id, run_id))


def note_remark(note: str | None) -> str | None:
    """Is told of each note that the task reads, and returns it. Whoever may trigger a run may write one."""
    if note and not _PLAIN_WORD.fullmatch(note):
        _remarks.add(note)
    return note


class _Own(str):
    """Stays what it is when Jinja2 calls str() on it."""

    def __str__(self) -> str:
        return self


class _Safe(_Own):
    """The result of the filter `safe`, by which a DAG's author takes the risk."""


class _Quoted(_Own):
    """The result of the filter `quote`. It is quoted for a shell, and keeps its items to quote them anew for SQL."""

    items: list[dict[str, str]]


def safe(value: Any) -> str:
    """The filter `safe` outside a field of code. It gives Jinja2's result."""
    _trusted.add(str(value))
    return jinja2.filters.do_mark_safe(value)


def _safe_in_code(value: Any) -> str:
    return _Safe(safe(value))


def quote(value: Any) -> str:
    values = list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else [value]
    texts = [str(item) for item in values]
    words = [text if _PLAIN_WORD.fullmatch(text) else "'" + text.replace("'", "'\\''") + "'" for text in texts]
    quoted = _Quoted(" ".join(words))
    quoted.items = [{"text": text, "type": _type_name(item)} for text, item in zip(texts, values, strict=True)]
    return quoted


def _type_name(value: Any) -> str:
    if value is None:
        return "None"
    return "str" if isinstance(value, str) else type(value).__name__


class _Recorder:
    """Sees the value of each tag just before Jinja2 yields its text, and so tells tags from the text between them."""

    def __init__(self, *, built: bool) -> None:
        self.built = built
        self.last: Any = _UNSET

    def finalizer(self) -> Callable[..., Any]:
        @jinja2.pass_context  # This keeps Jinja2 from calling it ahead of time for constants.
        def finalize(_: Any, value: Any) -> Any:
            self.last = value
            return value

        return finalize

    def pieces(self, chunk: Any) -> list[dict[str, Any]]:
        value, self.last = self.last, _UNSET
        text = str(chunk)
        if value is _UNSET and self.built:
            return list(_built(text)["pieces"])
        if value is _UNSET or (isinstance(value, _Safe) and value == text):
            return [{"text": text, "origin": "author"}]
        if isinstance(value, _Quoted) and value == text:
            return [{"text": text, "origin": "printed", "quoted": value.items}]
        return [{"text": text, "origin": "printed"}]


def for_code(environment: jinja2.Environment, *, built: bool) -> jinja2.Environment:
    """Returns an environment for `render`. With built, its templates are taken to be made by the task as it runs."""
    recorder = _Recorder(built=built)
    # A DAG's own finalize stays, and then every piece counts as built.
    recorder.built |= environment.finalize is not None
    environment = environment.overlay(finalize=environment.finalize or recorder.finalizer())
    environment.filters = {**environment.filters, "safe": _safe_in_code}
    vars(environment)["baram_recorder"] = recorder
    return environment


def is_for_code(environment: jinja2.Environment | None) -> bool:
    return hasattr(environment, "baram_recorder")


def render(
    source: str,
    context: Mapping[str, Any],
    environment: jinja2.Environment,
    *,
    plain: bool,
    concat: Callable[[list[Any]], Any] | None = None,
) -> Any:
    """Returns what Jinja2 would, unescaped, and notes its pieces for `escape`. A plain source has no tags."""
    recorder: _Recorder = vars(environment)["baram_recorder"]
    if plain:
        _drafts[source] = _built(source) if recorder.built else {"pieces": [{"text": source, "origin": "author"}]}
        return source
    if recorder.built:
        _call("template", [_built(source)], context)
    chunks, pieces = [], []
    for chunk in environment.from_string(source).generate(context):
        chunks.append(chunk)
        pieces += recorder.pieces(chunk)
    result = (concat or environment.concat)(chunks)
    if not isinstance(result, str):  # Native rendering has given a list or a number.
        return result
    result = "".join([result, ""])  # A plain str, whatever class a filter gave it.
    if result == "".join(piece["text"] for piece in pieces):
        # Go's engine would not know which text between the tags is trusted.
        traceable = not recorder.built or len(_built(source)["pieces"]) == 1
        _drafts[result] = {"pieces": pieces, "source": source if traceable else "", "built": recorder.built}
    return result


def applies(context: Any) -> bool:
    """Tells a running task's context from one that a unit test has made."""
    return is_hosted_task or (
        server.channel is not None
        and isinstance(context, Mapping)
        and "run" in getattr(context.get("ti"), "assignment", ())
    )


def _built(text: str) -> dict[str, Any]:
    """Returns the draft of code that the task made. What the author has called safe is taken for the author's own."""
    # Punctuation alone would be found anywhere, and would cut a trigger's text into pieces too small to recognise.
    trusted = sorted((own for own in _trusted if re.search(r"\w\W|\W\w", own) and own in text), key=len, reverse=True)
    chunks = re.split(f"({'|'.join(map(re.escape, trusted))})", text) if trusted else [text]
    return {"pieces": [{"text": chunk, "origin": "author" if i % 2 else "built"} for i, chunk in enumerate(chunks)]}


def escape(
    language: str, texts: Sequence[str], context: Mapping[str, Any], connection_type: str = "", *, guessed: bool = False
) -> list[str]:
    """Returns the texts to run. One that the task built never changes, nor one that is only guessed to be code."""
    drafts = [_drafts.get(text) or _built(text) for text in texts]
    return _call(language, drafts, context, connection_type=connection_type, guessed=guessed)


def check_environment(env: Mapping[Any, Any], context: Mapping[str, Any]) -> None:
    """Fails the task if a trigger has set a variable that makes a shell run code, such as BASH_ENV."""
    _call("environment", [], context, env={str(name): str(value) for name, value in env.items()})


def _refuse_remarks(drafts: list[dict[str, Any]]) -> None:
    """The Go side does not know of notes, so one can stand in code only through the filter `quote` or `safe`."""
    for piece in (piece for draft in drafts for piece in draft["pieces"]):
        if piece["origin"] != "author" and "quoted" not in piece and any(note in piece["text"] for note in _remarks):
            raise AirflowFailException(
                "the note of a run or a task instance is in a command or in SQL, where it could be run as code: "
                "add the filter `quote`, or pass it in an environment variable or a parameter"
            )


def _call(language: str, drafts: list[dict[str, Any]], context: Mapping[str, Any], **details: Any) -> list[str]:
    _refuse_remarks(drafts)
    request = {"language": language, "drafts": drafts, **details}
    if not is_hosted_task:
        request["assignment"] = context["ti"].assignment
        request["other_runs"] = [{"dag_id": dag_id, "run_id": run_id} for dag_id, run_id in sorted(other_runs)]
    try:
        return server.call("escape", data=request) or []
    except server.Closed:
        raise
    except AirflowException as error:
        raise AirflowFailException(str(error)) from None
