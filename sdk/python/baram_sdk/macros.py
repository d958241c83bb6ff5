"""What a template reaches as `macros`."""

from __future__ import annotations

import importlib.util
import json
import sys
import time
import uuid
from datetime import datetime, timedelta
from pathlib import Path
from random import random
from typing import Any

import dateutil.parser
import dateutil.relativedelta
import pendulum

from . import plugins, server
from .exceptions import AirflowException, UnsupportedError

__all__ = ["datetime", "dateutil", "json", "random", "time", "timedelta", "uuid"]
__all__ += ["datetime_diff_for_humans", "ds_add", "ds_format", "ds_format_locale"]


def __getattr__(name: str) -> object:
    if name == "yaml":
        return importlib.import_module("airflow.utils.yaml")
    return plugins.macros_of(name)


def ds_add(ds: str, days: int) -> str:
    if not days:
        return str(ds)
    return (datetime.strptime(str(ds), "%Y-%m-%d") + timedelta(days=days)).strftime("%Y-%m-%d")


def ds_format(ds: str, input_format: str, output_format: str) -> str:
    return datetime.strptime(str(ds), input_format).strftime(output_format)


def _install_babel() -> None:
    """Every Airflow 2 has it. It is large, so Baram installs it only when a template first needs it."""
    try:
        program = Path(server.call("environment", data={"needs": ["babel"]}))
    except AirflowException as error:
        raise UnsupportedError(f"macros.ds_format_locale needs babel, so add it to requirements.txt: {error}") from None
    sys.path += map(str, program.parent.parent.glob("lib/python*/site-packages"))


def ds_format_locale(ds: str, input_format: str, output_format: str, locale: Any = None) -> Any:
    if not importlib.util.find_spec("babel"):
        _install_babel()
    dates = importlib.import_module("babel.dates")
    moment = datetime.strptime(str(ds), input_format)
    return dates.format_datetime(moment, format=output_format, locale=locale or dates.LC_TIME or "en_US")


def datetime_diff_for_humans(dt: datetime, since: datetime | None = None) -> str:
    return pendulum.instance(dt).diff_for_humans(pendulum.instance(since) if since else None)
