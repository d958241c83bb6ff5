"""Renders a JSON list of templates from standard input with Jinja2, set up as Airflow does. A failure gives null."""

import json
import sys
import warnings

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

warnings.simplefilter("ignore")


class Unprintable(StrictUndefined):
    """The one intended difference: inside a list, Jinja2 prints a missing value as the word Undefined, and Baram fails."""

    def __repr__(self) -> str:
        return str(self)


environment = SandboxedEnvironment(undefined=Unprintable, extensions=["jinja2.ext.do"])


def render(source: str) -> str | None:
    try:
        return environment.from_string(source).render(json.loads(sys.argv[1]))
    except Exception:
        return None


json.dump([render(source) for source in json.load(sys.stdin)], sys.stdout)
