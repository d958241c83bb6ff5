"""Adds to the wheel what makes `import airflow` work: a start-up hook for Python, and stubs for editors.

The wheel has no airflow/ folder, which would overwrite the files of an Airflow in the same environment.
"""

from __future__ import annotations

import runpy
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Where Airflow's own module holds only classes from elsewhere.
_GATHERED = {
    "airflow": ["dag", "datasets", "xcomarg"],
    "airflow.models": ["dag", "params", "variables", "connections", "context", "xcomarg"],
}


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        aliases = runpy.run_path(f"{self.root}/baram_sdk/aliases.py")
        self.folder = Path(tempfile.mkdtemp())
        files = {
            "baram_sdk.pth": "import baram_sdk; baram_sdk.install(unless_airflow=True)\n",
            "airflow-stubs/py.typed": "partial\n",
        }
        for path in {*aliases["MODULES"], *aliases["PACKAGES"]}:
            if path.startswith("airflow.providers") and not path.startswith("airflow.providers.standard"):
                continue
            if path.startswith("airflow.sdk"):  # Airflow 3 files are edited with Airflow 3 installed.
                continue
            modules = [*aliases["MODULES"].get(path, ()), *_GATHERED.get(path, ())]
            name = "/".join(["airflow-stubs", *path.split(".")[1:], "__init__.pyi"])
            files[name] = "".join(f"from baram_sdk.{module} import *\n" for module in modules)
        for number, (name, text) in enumerate(files.items()):
            (self.folder / str(number)).write_text(text)
            build_data["force_include"][str(self.folder / str(number))] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
