"""Compares this machine's Airflow settings with those that the server will have, for `baram dags check`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from .. import policies, settings
from ..configuration import conf

_OR_SAY_SO = "and tell the check with --server-settings"


def differences(job: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns a problem for each difference. The files are judged under this machine's, which are Airflow's."""
    here = {setting.name: setting for setting in settings.in_force()}
    problems = _hooks_of_this_machine(job["uploaded"])
    _become_server(job["server_file"])
    there = {setting.name: setting for setting in settings.in_force()}
    for name in sorted(here.keys() | there.keys()):
        ours, theirs = (found[name].value if name in found else "at its default" for found in (here, there))
        if _spelled_alike(ours) != _spelled_alike(theirs):
            message = f"{name} is {ours} here, and will be {theirs} on the server: make them alike, {_OR_SAY_SO}"
            problems.append({**_place(here.get(name) or there[name]), "message": message})
    return problems


def _spelled_alike(value: str) -> str:
    word = value.strip().lower()
    return {"t": "true", "1": "true", "f": "false", "0": "false"}.get(word, word)


def _hooks_of_this_machine(uploaded: list[str]) -> list[dict[str, Any]]:
    """Returns a problem for the local settings and each plugin that only this machine's AIRFLOW_HOME has."""
    if "AIRFLOW_HOME" not in os.environ:
        return []
    home = Path(os.environ["AIRFLOW_HOME"])
    paths = [*home.glob(f"*/{policies.LOCAL_SETTINGS}.py")]
    paths += [path for path in home.glob("plugins/**/*.py") if b"AirflowPlugin" in path.read_bytes()]
    message = f"the server will not have this file: move it into the upload, or copy it there, {_OR_SAY_SO}"
    return [
        {"file": str(path), "line": 1, "message": message}
        for path in paths
        if str(path.relative_to(home)) not in uploaded
    ]


def _become_server(file: str) -> None:
    for name in [name for name in os.environ if name.startswith("AIRFLOW__")]:
        del os.environ[name]
    os.environ["AIRFLOW_CONFIG"] = file or os.devnull
    vars(conf).update(vars(type(conf)()))


def _place(setting: settings.Setting) -> dict[str, Any]:
    """The source of a setting is a file, or the name of a variable."""
    if not os.path.isfile(setting.source):
        return {"file": setting.source, "line": 0}
    section, key = map(re.escape, setting.name.split())
    text = Path(setting.source).read_text(encoding="utf-8-sig")
    found = re.search(rf"^{section}.*?^{key}\s*[=:]", text, re.MULTILINE | re.DOTALL | re.IGNORECASE)
    return {"file": setting.source, "line": text.count("\n", 0, found.end()) + 1 if found else 0}
