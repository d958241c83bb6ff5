"""Airflow's conf object. A value comes from AIRFLOW__SECTION__KEY, from AIRFLOW_HOME's airflow.cfg, or is a default."""

from __future__ import annotations

import configparser
import functools
import json
import os
from collections.abc import Callable
from typing import Any

from .exceptions import AirflowConfigException
from .helpers import import_string
from .states import NOTSET

AIRFLOW_HOME = os.environ.get("AIRFLOW_HOME", os.path.expanduser("~/airflow"))

# What providers and DAG files read without a fallback.
_DEFAULTS = {
    "api.base_url": "http://localhost:8080",
    "core.dags_folder": f"{AIRFLOW_HOME}/dags",
    "core.default_timezone": "utc",
    "core.executor": "LocalExecutor",
    "core.plugins_folder": f"{AIRFLOW_HOME}/plugins",
    "core.unit_test_mode": "False",
    "email.email_backend": "airflow.utils.email.send_email_smtp",
    "email.email_conn_id": "smtp_default",
    "kubernetes_executor.enable_tcp_keepalive": "True",
    "kubernetes_executor.in_cluster": "True",
    "kubernetes_executor.namespace": "default",
    "kubernetes_executor.ssl_ca_cert": "",
    "kubernetes_executor.tcp_keep_cnt": "6",
    "kubernetes_executor.tcp_keep_idle": "120",
    "kubernetes_executor.tcp_keep_intvl": "30",
    "kubernetes_executor.verify_ssl": "True",
    "kubernetes_executor.worker_container_repository": "",
    "kubernetes_executor.worker_container_tag": "",
    "logging.base_log_folder": f"{AIRFLOW_HOME}/logs",
    "logging.logging_level": "INFO",
    "operators.default_deferrable": "False",
    "operators.default_queue": "default",
    "sensors.default_timeout": "604800",
    "webserver.base_url": "http://localhost:8080",
}


def to_boolean(text: str | None) -> bool:
    return str(text).strip().lower() in ("true", "t", "yes", "y", "1")


def _read(section: configparser.SectionProxy, key: str) -> str:
    try:
        return section[key]
    except configparser.InterpolationError:  # A stray % is taken as it stands.
        return section.get(key, "", raw=True).replace("%%", "%")


class AirflowConfigParser:
    def __init__(self) -> None:
        self._set: dict[str, str] = {}
        self._values = dict(_DEFAULTS)
        if path := os.environ.get("AIRFLOW_CONFIG") or ("AIRFLOW_HOME" in os.environ and f"{AIRFLOW_HOME}/airflow.cfg"):
            file = configparser.ConfigParser(strict=False)
            file.read(path, encoding="utf-8-sig")
            self._values |= {f"{name}.{key}".lower(): _read(file[name], key) for name in file for key in file[name]}

    def get(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        variable = f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()
        name = f"{section}.{key}".lower()
        value: Any = os.environ.get(variable, self._values.get(name, NOTSET))
        if isinstance(value, str):
            value = os.path.expanduser(os.path.expandvars(value))
        value = self._set.get(name, value)
        if value is NOTSET and section == "kubernetes":  # The section's name before Airflow 2.5.
            return self.get("kubernetes_executor", key, fallback)
        value = fallback if value is NOTSET else value
        if value is NOTSET:
            raise AirflowConfigException(f"Airflow's setting [{section}] {key} has no value: set {variable}")
        return value

    get_mandatory_value = get

    def _convert(self, to: Callable[[str], Any], section: str, key: str, fallback: Any) -> Any:
        value = self.get(section, key, fallback)
        return to(value) if isinstance(value, str) else value

    def getboolean(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(to_boolean, section, key, fallback)

    def getint(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(int, section, key, fallback)

    def getfloat(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(float, section, key, fallback)

    def getjson(self, section: str, key: str, fallback: Any = None, **_: Any) -> Any:
        return self._convert(json.loads, section, key, fallback)

    def getimport(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._convert(lambda path: import_string(path) if path else None, section, key, fallback)

    def has_option(self, section: str, option: str, **_: Any) -> bool:
        return self.get(section, option, None) is not None

    def set(self, section: str, option: str, value: str) -> None:
        self._set[f"{section}.{option}".lower()] = value


conf = AirflowConfigParser()
get = functools.partial(conf.get)
getboolean = functools.partial(conf.getboolean)
getint = functools.partial(conf.getint)
