"""Renders the templates on standard input with Jinja2 and pendulum, for clocks_test.go. A failure gives null."""

import datetime as dt
import json
import sys
import types
from typing import Any

import jinja2
import pendulum
from dateutil import relativedelta

MACROS = types.SimpleNamespace(
    datetime=dt.datetime, timedelta=dt.timedelta, dateutil=types.SimpleNamespace(relativedelta=relativedelta)
)


def render(case: dict[str, Any]) -> str | None:
    logical_date = pendulum.instance(dt.datetime.fromtimestamp(case["At"], pendulum.UTC))
    dag = types.SimpleNamespace(timezone=pendulum.timezone(case["Zone"]))
    try:
        return jinja2.Template(case["Template"]).render(logical_date=logical_date, dag=dag, macros=MACROS)
    except (TypeError, ValueError):
        return None


json.dump([render(case) for case in json.load(sys.stdin)], sys.stdout)
