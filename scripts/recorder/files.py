"""Reads and writes the files of scenarios."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any


def load(paths: list[Path]) -> dict[Path, Any]:
    return {path: json.loads(path.read_text()) for path in paths}


def install(scenarios: dict[Path, Any], home: Path) -> None:
    """Puts the DAG files and their plugins where Airflow looks for them."""
    for folder in ("dags", "plugins"):
        (home / folder).mkdir()
    for path, scenario in scenarios.items():
        shutil.copy(path.with_suffix(".py"), home / "dags")
        for name in scenario.get("plugins", []):
            shutil.copy(path.parent / "plugins" / name, home / "plugins")


def save(path: Path, scenario: dict[str, Any], indent: int) -> None:
    path.write_text(json.dumps(scenario, indent=indent, ensure_ascii=False) + "\n")
    print(f"{path}: recorded", flush=True)


def report_failure(path: Path, error: Exception) -> None:
    print(f"{path}: not recorded: {error!r}", file=sys.stderr)
