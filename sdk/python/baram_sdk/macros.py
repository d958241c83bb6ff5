"""What a template reaches as `macros`."""

from __future__ import annotations

import json
import time
import uuid
from datetime import datetime, timedelta
from random import random

import dateutil.parser
import dateutil.relativedelta
import pendulum

from . import plugins

__all__ = ["datetime", "dateutil", "json", "random", "time", "timedelta", "uuid"]
__all__ += ["datetime_diff_for_humans", "ds_add", "ds_format"]


def __getattr__(name: str) -> object:
    return plugins.macros_of(name)


def ds_add(ds: str, days: int) -> str:
    return (datetime.strptime(str(ds), "%Y-%m-%d") + timedelta(days=days)).strftime("%Y-%m-%d")


def ds_format(ds: str, input_format: str, output_format: str) -> str:
    return datetime.strptime(str(ds), input_format).strftime(output_format)


def datetime_diff_for_humans(dt: datetime, since: datetime | None = None) -> str:
    return pendulum.instance(dt).diff_for_humans(pendulum.instance(since) if since else None)
