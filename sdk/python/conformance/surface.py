"""Compares the public names and signatures of a class or function of the SDK with those of the real Airflow 2.

A difference is named `attribute` if the SDK lacks it, and `method(parameter)` if a parameter is missing, is added,
or has another kind, position or default. Those of the class or function itself are named `(parameter)`.
"""

import fnmatch
import re
from dataclasses import dataclass

import pytest

from baram_sdk.exceptions import UnsupportedError


@dataclass(frozen=True)
class Subject:
    path: str  # As a DAG file imports it, such as "airflow.models.dag.DAG".
    setup: str = ""  # Code that leaves an instance in `it`. It finds the class under its name.


def describe(path, setup):
    """Returns each public name's parameters, or None if it is no method. It runs on both sides."""
    import datetime
    import enum
    import importlib
    import inspect

    def plain(value):
        if value is inspect.Parameter.empty:
            return "required"
        if isinstance(value, enum.Enum):
            value = value.value
        if value is None or isinstance(value, bool | int | float | str | datetime.timedelta):
            return repr(value)
        return "an object"

    def parameters(function):
        found = {}
        listed = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
        for position, parameter in enumerate(listed):
            if parameter.kind is parameter.VAR_POSITIONAL:
                found["*"] = "any"
            elif parameter.kind is parameter.VAR_KEYWORD:
                found["**"] = "any"
            elif not parameter.name.startswith("_"):
                place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"position {position}"
                found[parameter.name] = f"{place}, {plain(parameter.default)}"
        return found

    module, _, name = path.rpartition(".")
    subject = getattr(importlib.import_module(module), name)
    scope = {name: subject}
    exec(setup, scope)
    instance = scope.get("it", subject)
    names = {"": parameters(subject.__init__ if inspect.isclass(subject) else subject)}
    for attribute in dir(instance):
        if not attribute.startswith("_"):
            member = inspect.getattr_static(instance, attribute, None)
            member = getattr(member, "__func__", member)
            is_method = inspect.isfunction(member) and inspect.getattr_static(subject, attribute, None) is not None
            names[attribute] = parameters(member) if is_method else None
    return names


def differences(airflow2, subject):
    """Returns what differs, in words, by the name of the difference."""
    ours, theirs = airflow2.both(describe, subject.path, subject.setup)
    found = {}
    for name, expected in theirs.items():
        if name not in ours:
            found[name] = "is missing"
        elif expected is not None and ours[name] is None:
            found[name] = "is no method"
        elif expected is not None:
            for parameter in sorted(expected.keys() | ours[name].keys()):
                have, want = ours[name].get(parameter, "absent"), expected.get(parameter, "absent")
                if have != want:
                    found[f"{name}({parameter})"] = f"is [{have}], and in Airflow [{want}]"
    return found


def compare(airflow2, subject, *, base=None, refused=None, harmless=None):
    """Fails unless every difference is refused or harmless, and every entry of the two lists is needed.

    base: a Subject with a test of its own. What differs there in the same way is left out here.
    refused: by name, a function that uses it. It must raise an UnsupportedError that has the name.
    harmless: by the reason why they cannot change a result, names apart by spaces. `?*` matches any text, as in
        `?*(session)`.

    In both lists, `method` also stands for all of its parameters.
    """
    found = differences(airflow2, subject)
    if base:
        inherited = differences(airflow2, base)
        found = {name: text for name, text in found.items() if name.startswith("(") or inherited.get(name) != text}
    real = airflow2.call(describe, subject.path, subject.setup)

    def covered(entry):
        pattern = re.sub(r"(?<![?*(])\*|(?<=\()\*\*?", lambda stars: "[*]" * len(stars[0]), entry)
        return {name for name in found if fnmatch.fnmatchcase(name, pattern) or name.startswith(f"{entry}(")}

    problems = []
    explained = set()
    for entry, use in (refused or {}).items():
        method, _, parameter = entry.removesuffix(")").partition("(")
        with pytest.raises(UnsupportedError, match=re.escape(parameter or method)):
            use()
        is_real = method in real and (not parameter or parameter in (real[method] or ()))
        if not is_real and not covered(entry):
            problems.append(f"{entry} is listed as refused, and Airflow has no such name")
        explained |= covered(entry)
    for entry in " ".join((harmless or {}).values()).split():
        if not covered(entry):
            problems.append(f"{entry} is listed as harmless, and does not differ")
        explained |= covered(entry)
    problems += [f"{name} {text}" for name, text in found.items() if name not in explained]
    if problems:
        pytest.fail("\n".join([f"{subject.path}:", *problems]), pytrace=False)
