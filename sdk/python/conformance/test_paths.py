"""A DAG file can take a name from a module only where Airflow 2.11 has it.

Run as a program, this writes baram_sdk/airflow2_names.py anew.
"""

import os
import sys
import tempfile
import textwrap
from pathlib import Path

from real import RealAirflow

sys.path.append(str(Path(__file__).parents[1]))

from baram_sdk import aliases, importer  # noqa: E402

PATHS = sorted(
    path
    for path in {*aliases.MODULES, *aliases.PACKAGES}
    if not path.startswith(("airflow.sdk", "airflow.providers")) and path not in aliases.MOVED
)
# These are only for providers, which take themselves to be on Airflow 3, or are 1.10's.
NOT_IN_AIRFLOW_2 = """
    contrib.kubernetes dag_processing.dagbag jobs.base_job models.asset operators.sensors task.trigger_rule
    task.weight_rule timetables.assets api_fastapi api_fastapi.auth api_fastapi.auth.managers
    api_fastapi.auth.managers.models api_fastapi.auth.managers.models.resource_details"""


def names_in(paths):
    """Returns the names of each module that exists, without what it takes from outside Airflow."""
    import importlib
    import inspect

    def is_airflows(name, value):
        if inspect.ismodule(value):
            return False
        if inspect.isclass(value) or inspect.isroutine(value):
            is_renamed = value.__name__ != name and not name.startswith("_")
            return (value.__module__ or "").startswith("airflow") or is_renamed
        return not name.startswith("_") and name not in ("annotations", "TYPE_CHECKING", "Any", "log", "logger")

    found = {}
    for path in paths:
        try:
            module = importlib.import_module(path)
        except ImportError:
            continue
        scope = vars(module)
        names = {name for name, value in scope.items() if is_airflows(name, value) and not name.startswith("__")}
        # Of private names, only classes and one function are known to be imported.
        names -= {name for name in names if name[0] == "_" and not name[1].isupper()} - {"_sanitize_uri"}
        names -= {
            name for name in names if type(scope[name]).__module__ == "typing" and hasattr(__import__("typing"), name)
        }
        # What the module gives only when it is asked.
        names.update(scope.get("__lazy_imports", ()), scope.get("__deprecated_imports", ()))
        names.update(*getattr(scope.get("__getattr__"), "args", ())[:1])
        names.update(name for name in (f"PY3{minor}" for minor in range(6, 13)) if hasattr(module, name))
        if path == "airflow.macros":  # Templates use its modules.
            names.update(name for name in scope if not name.startswith("_"))
        found[path] = sorted(names)
    return found


def table_of(airflow2):
    # A process of its own, since Airflow's modules gain names as they are used.
    with tempfile.TemporaryDirectory() as home:
        fresh = RealAirflow(airflow2, home)
        try:
            return fresh.call(names_in, PATHS)
        finally:
            fresh.close()


def test_the_table_is_that_of_the_real_airflow(airflow2):
    real = table_of(airflow2.python)
    ours = {path: names.split() for path, names in importer.airflow2_names.NAMES.items()}
    assert ours == {path: names for path, names in real.items() if names}, "run conformance/test_paths.py"
    assert {path.removeprefix("airflow.") for path in PATHS if path not in real} == set(NOT_IN_AIRFLOW_2.split())


def importable(pairs):
    def works(path, name):
        try:
            exec(f"from {path} import {name}", {})
        except ImportError:
            return False
        return True

    return [f"{path}.{name}" for path, name in pairs if works(path, name)]


def test_a_file_can_import_nothing_that_airflow_lacks(airflow2):
    """Tries the names of each path, and under every path some that used to be found anywhere."""
    pairs = [path.rsplit(".", 1) for path in aliases.HELD]
    for path in set(PATHS) - aliases.BEYOND_AIRFLOW_2.keys():
        names = {name for module in aliases.MODULES.get(path, ()) for name in importer.offered(module)}
        pairs += [(path, name) for name in {*names, "DAG", "Variable", "TaskInstance", "AirflowException", "Asset"}]
    modules = {*PATHS, *aliases.MOVED, "airflow.sdk"}
    pairs = [(path, name) for path, name in pairs if f"{path}.{name}" not in modules]
    ours, theirs = airflow2.both(importable, pairs)
    assert set(ours) - set(theirs) == set()
    assert {"airflow.DAG", "airflow.models.Variable", *aliases.HELD} <= set(ours)


def write_table():
    lines = []
    for path, names in table_of(os.path.abspath(os.environ["BARAM_TEST_AIRFLOW2"])).items():
        text = " ".join(names)
        if len(path) + len(text) > 109:
            wrapped = textwrap.fill(text, 116, initial_indent=" " * 8, subsequent_indent=" " * 8)
            lines.append(f'    "{path}": """\n{wrapped}""",\n')
        elif names:
            lines.append(f'    "{path}": "{text}",\n')
    head = '''"""The names that Airflow 2.11 has under each path of aliases.py.

Generated. In sdk/python, with BARAM_TEST_AIRFLOW2 set as in the Makefile, run: python conformance/test_paths.py
"""
'''
    Path(importer.__file__).with_name("airflow2_names.py").write_text(f"{head}\nNAMES = {{\n{''.join(lines)}}}\n")


if __name__ == "__main__":
    write_table()
