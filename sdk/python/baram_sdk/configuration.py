"""Airflow's conf object. A value comes from AIRFLOW__SECTION__KEY, from AIRFLOW_HOME's airflow.cfg, or is a default."""

from __future__ import annotations

import configparser
import contextlib
import datetime as dt
import functools
import json
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import defaults, server
from .exceptions import AirflowConfigException
from .helpers import import_string
from .log import mask_secret, mask_variable
from .states import NOTSET

AIRFLOW_HOME = defaults.AIRFLOW_HOME
AIRFLOW_CONFIG = os.environ.get("AIRFLOW_CONFIG") or f"{AIRFLOW_HOME}/airflow.cfg"

# Baram sets these for each job, whatever the machine's variables say.
_SET_BY_BARAM = {"core.dags_folder", "core.plugins_folder", "webserver.base_url", "api.base_url"}
_PRESENT_NAMES = {former: present for present, former in defaults.FORMER_NAMES.items()}
# A variable's value may name another variable, or itself.
_DEEPEST_EXPANSION = 10
_BOOLEANS = {"t": True, "true": True, "1": True, "f": False, "false": False, "0": False}


class _Written(NamedTuple):
    """A setting as somebody has written it. With the form _cmd or _secret, the text only leads to its value."""

    text: str
    form: str
    source: str


def to_boolean(text: str | None) -> bool:
    return str(text).strip().lower() in ("true", "t", "yes", "y", "1")


def expand_env_var(env_var: str | None) -> str | None:
    for _ in range(_DEEPEST_EXPANSION):
        expanded = env_var and os.path.expanduser(os.path.expandvars(env_var))
        if expanded == env_var:
            break
        env_var = expanded
    return env_var


def run_command(command: str) -> str:
    words = shlex.split(command)
    done = subprocess.run(words, capture_output=True)
    if done.returncode:  # The arguments and the output may hold the secret.
        complaint = done.stderr.decode(errors="ignore").strip()
        raise AirflowConfigException(f"Cannot execute {words[0]}: it exited with code {done.returncode}: {complaint}")
    return done.stdout.decode(errors="ignore")


@functools.cache
def _names(section: str, key: str) -> tuple[str, ...]:
    """Returns a setting's present name, and then its former one if it has one."""
    section, key = section.lower(), key.lower()
    if section in ("kubernetes", "kubernetes_executor"):
        return f"kubernetes_executor.{key}", f"kubernetes.{key}"
    name = f"{section}.{key}"
    if name in _PRESENT_NAMES:
        return _PRESENT_NAMES[name], name
    return (name, defaults.FORMER_NAMES[name]) if name in defaults.FORMER_NAMES else (name,)


@functools.cache
def _variable(name: str) -> str:
    section, _, key = name.rpartition(".")
    return f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()


def _read(section: configparser.SectionProxy, key: str) -> str:
    try:
        return section[key]
    except configparser.InterpolationError:  # A stray % is taken as it stands.
        return section.get(key, "", raw=True).replace("%%", "%")


def _boolean(text: str) -> bool:
    return _BOOLEANS[text.partition("#")[0].strip().lower()]


def _guess_type(text: str) -> Any:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return _BOOLEANS.get(text.lower(), text)


class AirflowConfigParser:
    def __init__(self) -> None:
        self._of_job: dict[str, str] = {}
        self._in_file: dict[str, _Written] = {}
        self._sections: dict[str, None] = {}
        if path := os.environ.get("AIRFLOW_CONFIG") or ("AIRFLOW_HOME" in os.environ and f"{AIRFLOW_HOME}/airflow.cfg"):
            self.read(path)

    def read(self, filenames: Any, encoding: str | None = None) -> None:
        file = configparser.ConfigParser(strict=False)
        source = ", ".join(file.read(filenames, encoding=encoding or "utf-8-sig"))
        for section in file.sections():
            self.add_section(section)
            for key in file[section]:
                self._in_file[f"{section.lower()}.{key}"] = _Written(_read(file[section], key), "", source)

    def _find(self, names: tuple[str, ...]) -> _Written | None:
        """Looks in Airflow's order: each form among the variables, and then each in the file."""
        forms = ("", "_cmd", "_secret") if names[0] in defaults.SENSITIVE else ("",)
        for name in names:
            for form in forms:
                variable = _variable(name + form)
                if variable in os.environ:
                    return _Written(os.environ[variable], form, variable)
        for form in forms:
            for name in names:
                if written := self._in_file.get(name + form):
                    return written._replace(form=form)
        return None

    def written(self, section: str, key: str) -> _Written | None:
        """Returns a setting's text and source, or None if nobody has set it. Airflow has no such method."""
        return self._find(_names(section, key))

    def get(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        names = _names(section, key)
        if names[0] in self._of_job:
            return self._of_job[names[0]]
        written = self._find(names)
        value = self._value(written) if written else None
        if value and names[0] in defaults.SENSITIVE:
            _mask_setting(value)
        if value is None:
            value = defaults.DEFAULTS.get(names[0], fallback)
        if value is NOTSET:
            raise AirflowConfigException(
                f"section/key [{section.lower()}/{key.lower()}] not found in config: set {_variable(names[0])}"
            )
        return value

    def _value(self, written: _Written) -> str | None:
        if not written.form:
            return expand_env_var(written.text)
        if written.form == "_cmd":
            value: str | None = run_command(written.text)
        elif server.channel:
            value = server.find("backend_setting", key=written.text) if self.get("secrets", "backend") else None
        else:
            backend = get_custom_secret_backend()
            value = backend.get_config(written.text) if backend else None
        mask_secret(value and value.strip())
        return value

    def get_mandatory_value(self, section: str, key: str, **kwargs: Any) -> Any:
        value = self.get(section, key, **kwargs)
        if value is None:
            raise ValueError(f"The value {section}/{key} should be set!")
        return value

    def _convert(self, to: Callable[[str], Any], kind: str, section: str, key: str, fallback: Any) -> Any:
        value = self.get(section, key, fallback)
        try:
            return to(str(value))
        except (KeyError, ValueError, OverflowError):
            raise AirflowConfigException(f"Airflow's setting [{section}] {key} must be {kind}, not {value!r}") from None

    def getboolean(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(_boolean, "True or False", section, key, fallback)

    def getint(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(int, "a whole number", section, key, fallback)

    def getfloat(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(float, "a number", section, key, fallback)

    def gettimedelta(self, section: str, key: str, fallback: Any = None, **_: Any) -> Any:
        if not self.get(section, key, fallback):
            return fallback
        return self._convert(lambda text: dt.timedelta(seconds=int(text)), "whole seconds", section, key, fallback)

    def getlist(self, section: str, key: str, delimiter: str = ",", **kwargs: Any) -> list[str]:
        value = self.get(section, key, **kwargs)
        if not isinstance(value, str):
            raise AirflowConfigException(f"Airflow's setting [{section}] {key} must be a list as text, not {value!r}")
        return [item.strip() for item in value.split(delimiter)]

    def get_mandatory_list_value(self, section: str, key: str, **kwargs: Any) -> list[str]:
        return self.getlist(section, key, **kwargs)

    def getjson(self, section: str, key: str, fallback: Any = None, **_: Any) -> Any:
        text = self.get(section, key, None)
        try:
            return json.loads(text) if text else fallback
        except ValueError as error:  # The text may be a secret.
            raise AirflowConfigException(f"Airflow's setting [{section}] {key} is not JSON: {error}") from None

    def getimport(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        path = self.get(section, key, fallback)
        try:
            return import_string(path) if path else None
        except ImportError as error:
            raise AirflowConfigException(f"Airflow's setting [{section}] {key} names {path}: {error}") from error

    def has_option(self, section: str, option: str, **_: Any) -> bool:
        return self.get(section, option, None) is not None

    def set(self, section: str, option: str, value: str | None = None) -> None:
        name = f"{section}.{option}".lower()
        if value is None:
            self.remove_option(section, option)
        elif name in _SET_BY_BARAM:
            self._of_job[name] = value
        else:
            self.add_section(section)
            self._in_file[name] = _Written(value, "", "conf.set")

    def remove_option(self, section: str, option: str, **_: Any) -> None:
        for values in (self._of_job, self._in_file):
            values.pop(f"{section}.{option}".lower(), None)

    def add_section(self, section: str) -> None:
        self._sections[section.lower()] = None

    def sections(self) -> list[str]:
        """Has the sections of the defaults too, as the file does that Airflow writes at its first start."""
        return list({name.rpartition(".")[0]: None for name in defaults.DEFAULTS} | self._sections)

    def has_section(self, section: str) -> bool:
        return section in self.sections()

    def options(self, section: str) -> list[str]:
        if not self.has_section(section):
            raise configparser.NoSectionError(section)
        return [key for owner, key in self._keys() if owner == section]

    def items(self, section: str, **_: Any) -> list[tuple[str, Any]]:
        return [(key, self.get(section, key, None)) for key in self.options(section)]

    def __getitem__(self, section: str) -> dict[str, Any]:
        if not self.has_section(section):
            raise KeyError(section)
        return dict(self.items(section))

    def __contains__(self, section: str) -> bool:
        return self.has_section(section)

    def _keys(self) -> Iterator[tuple[str, str]]:
        """Yields the section and key of every setting that has a value, each once."""
        in_environment = [name.lower().split("__", 2)[1:] for name in os.environ if name.startswith("AIRFLOW__")]
        seen = set()
        for name in (*defaults.DEFAULTS, *self._in_file, *(".".join(parts) for parts in in_environment)):
            plain = name.removesuffix("_cmd").removesuffix("_secret")
            section, _, key = (plain if plain in defaults.SENSITIVE else name).rpartition(".")
            if section and (section, key) not in seen:
                seen.add((section, key))
                yield section, key

    def getsection(self, section: str) -> dict[str, Any] | None:
        if not self.has_section(section):
            return None
        return {key: value and _guess_type(value) for key, value in self.items(section)}

    def as_dict(self, display_source: bool = False, display_sensitive: bool = False, **_: Any) -> dict[str, Any]:
        sections: dict[str, dict[str, Any]] = {}
        for section, key in self._keys():
            written = self.written(section, key)
            source = "default"
            if written:
                source = "env var" if written.source.startswith("AIRFLOW__") else "airflow.cfg"
            is_hidden = not display_sensitive and _names(section, key)[0] in defaults.SENSITIVE
            value = "< hidden >" if is_hidden else self.get(section, key, None)
            sections.setdefault(section, {})[key] = (value, source) if display_source else value
        return sections


def _mask_setting(value: str) -> None:
    """Of JSON, such as a backend's arguments, only what has a sensitive name is a secret."""
    if value.lstrip().startswith("{"):
        mask_variable("", value)
    else:
        mask_secret(value)


def get_custom_secret_backend() -> Any:
    """Makes the backend that [secrets] names, if any. Airflow would drop arguments that it cannot read."""
    backend = conf.getimport("secrets", "backend")
    if not backend:
        return None
    written = conf.written("secrets", "backend_kwargs")
    if written and written.form == "_secret":
        raise AirflowConfigException("[secrets] backend_kwargs cannot come from the backend that they are for")
    arguments = conf.getjson("secrets", "backend_kwargs") or {}
    if not isinstance(arguments, dict):
        raise AirflowConfigException("Airflow's setting [secrets] backend_kwargs must be a JSON object")
    return backend(**arguments)


conf = AirflowConfigParser()
get = functools.partial(conf.get)
getboolean = functools.partial(conf.getboolean)
getfloat = functools.partial(conf.getfloat)
getint = functools.partial(conf.getint)
getsection = functools.partial(conf.getsection)
has_option = functools.partial(conf.has_option)
as_dict = functools.partial(conf.as_dict)
