"""What `import airflow` first finds in a program that a task has started. It puts Baram's SDK in its own place.

The Go side copies this file to airflow.py, in a folder that leads the task's PYTHONPATH: see programs.go. So it cannot
import the SDK by a relative name, and any Python 3 must be able to read it.
"""

import importlib
import importlib.util
import json
import os
import socket
import sys
from typing import Any

_OLDEST = (3, 10)


def _refuse(cause: str) -> ImportError:
    return ImportError("a program of a Baram task cannot import airflow here: " + cause, name="airflow")


def _call_task() -> Any:
    """Returns the socket, and what the Go side says first."""
    token, _, address = os.environ.get("BARAM_TASK_SOCKET", "").partition(":")
    if not address:
        raise _refuse("it has not been passed the variable BARAM_TASK_SOCKET")
    line = socket.socket(socket.AF_UNIX)
    try:
        line.connect(address)
        line.sendall(token.encode())
        with line.makefile("rb") as stream:  # Nothing follows this line until the first call.
            job = json.loads(stream.readline())
    except (OSError, ValueError):
        raise _refuse("its task has ended, or runs on another machine or as another user") from None
    if "error" in job:
        raise _refuse(job["error"])
    return line, job


def _load_sdk(folder: str) -> None:
    """First forgets any other release of the SDK, which pip may have installed."""
    sys.meta_path[:] = [finder for finder in sys.meta_path if not type(finder).__module__.startswith("baram_sdk.")]
    for name in [name for name in sys.modules if name.partition(".")[0] in ("airflow", "baram_sdk")]:
        del sys.modules[name]
    sys.path.insert(0, folder)


def _supply_needs(server: Any) -> None:
    """The interpreter of --python may lack what the SDK imports, which Baram then keeps in a folder."""
    if importlib.util.find_spec("jinja2") and importlib.util.find_spec("pendulum"):
        return
    needs = server.call("sdk_needs")
    if not needs["folder"] or tuple(needs["version"][:2]) != sys.version_info[:2]:
        raise _refuse("install jinja2 and pendulum for " + sys.executable)
    sys.path.append(needs["folder"])


def _become_sdk() -> None:
    if os.path.basename(sys.argv[0]) == "airflow" or getattr(sys, "orig_argv", [])[1:3] == ["-m", "airflow"]:
        sys.exit("A Baram task cannot run Airflow's command line, which needs Airflow's database: use baram or its API")
    if sys.version_info < _OLDEST:
        raise _refuse("it needs Python 3.10 or later")
    line, job = _call_task()
    _load_sdk(job["sdk"])
    server: Any = importlib.import_module("baram_sdk.server")
    server.channel = server.Channel(line)
    _supply_needs(server)
    importlib.import_module("baram_sdk").install()

    # As Airflow's import does, this puts the DAGs and the plugins on the import path.
    dags = importlib.import_module("baram_sdk.runtime.uploads").enter(job["files"], job["file"])
    conf = importlib.import_module("baram_sdk.configuration").conf
    conf.set("core", "dags_folder", dags)
    conf.set("core", "plugins_folder", job["files"] + "/plugins")
    importlib.import_module("airflow")


if __name__ in ("airflow", "__main__"):
    _become_sdk()
