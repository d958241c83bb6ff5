"""Answers `import airflow...` from the alias table, and leaves the installed providers to Python's own importer."""

from __future__ import annotations

import functools
import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from . import airflow2_names, aliases

# What installed packages are told. Providers branch on it, and from 3 on they keep away from Airflow's database.
AIRFLOW_VERSION = "3.1.0"
# What a team's own code is told.
IMITATED_VERSION = "2.11.2"


@functools.cache
def offered(module: str) -> dict[str, Any]:
    """Returns the names that a module of this package defines, without those that it only imports."""
    source = importlib.import_module(f"{__package__}.{module}")
    if hasattr(source, "__all__"):
        return {name: getattr(source, name) for name in source.__all__}

    def is_own(name: str, value: Any) -> bool:
        if name.isupper():
            return len(name) > 1 and name != "TYPE_CHECKING"
        if name.startswith("_") or name == "annotations" or isinstance(value, ModuleType):
            return False
        # A class or function under its own name may have been imported. Under another, it was assigned here.
        return getattr(value, "__name__", "") != name or value.__module__ == source.__name__

    return {name: value for name, value in vars(source).items() if is_own(name, value)}


def _is_own_code(file: str) -> bool:
    """Tells a team's files from installed packages and Python's own."""
    from .runtime import uploads  # Not at the top, since the wheel has every Python import this module as it starts.

    if uploads.root:
        return uploads.is_uploaded(file)
    installed = (os.path.dirname(os.__file__), os.path.dirname(__file__), "<frozen ")
    return not (file.startswith(installed) or "/site-packages/" in file or "/dist-packages/" in file)


def _is_held_to_airflow_2(file: str) -> bool:
    from . import rules

    return _is_own_code(file) and rules.enforced()


def is_in_airflow_2(path: str, name: str) -> bool:
    """Tells whether an Airflow 2 file may take the name from the module. Providers may take any that the SDK has."""
    child = f"{path}.{name}"
    if child in aliases.HELD:
        return True
    if child in aliases.MODULES or child in aliases.PACKAGES or child in aliases.MOVED or path in aliases.MOVED:
        return True
    if f"{path}.".startswith("airflow.sdk."):  # A guarded import. The upload refuses any other, with its remedy.
        return True
    if name in airflow2_names.NAMES.get(path, "").split():
        return True
    return any(name in offered(module) for module in aliases.BEYOND_AIRFLOW_2.get(path, ()))


class _Alias(ModuleType):
    def _names(self) -> dict[str, Any]:
        modules = reversed(aliases.MODULES.get(self.__name__, ()))
        return {name: value for module in modules for name, value in offered(module).items()}

    def __getattr__(self, name: str) -> Any:
        path, asker = self.__name__, sys._getframe(1).f_code.co_filename
        if name == "__all__":
            return self._starred(held=_is_held_to_airflow_2(asker))
        if name == "__version__" or (path, name) == ("airflow.version", "version"):
            return IMITATED_VERSION if _is_own_code(asker) else AIRFLOW_VERSION
        if name.startswith("__"):
            raise AttributeError(name)
        if name in ("DAGS_FOLDER", "PLUGINS_FOLDER"):  # Not kept, since each fork has its own.
            return offered("configuration")["conf"].get("core", name.lower())
        value = self._find(name)
        if is_in_airflow_2(path, name):
            vars(self)[name] = value  # Only what anyone may have is kept, since that is not asked for again.
        elif _is_held_to_airflow_2(asker):
            raise AttributeError(f"Airflow 2 does not have {path}.{name}")
        return value

    def _starred(self, *, held: bool) -> list[str]:
        path = self.__name__
        own = [name for name in self._names() if not held or is_in_airflow_2(path, name)]
        classes = [name for name in airflow2_names.NAMES.get(path, "").split() if name[0].isupper()]
        return [name for name in {*own, *(name for name in classes if hasattr(self, name))} if name[0] != "_"]

    def _find(self, name: str) -> Any:
        path = f"{self.__name__}.{name}"
        if target := aliases.MOVED.get(self.__name__):
            return getattr(importlib.import_module(target), name)
        for module in aliases.MODULES.get(self.__name__, ()):
            if name in offered(module):
                return offered(module)[name]
        if path in aliases.MODULES or path in aliases.PACKAGES or path in aliases.MOVED:
            return importlib.import_module(path)
        if held := aliases.HELD.get(path):
            module, _, attribute = held.partition(":")
            return getattr(importlib.import_module(module), attribute) if attribute else importlib.import_module(module)
        for module in aliases.OWN_MODULES if name[0].isupper() else ():
            if name in offered(module):
                return offered(module)[name]
        raise AttributeError(f"Baram does not have {path}")

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the module decorators.task_group must not hide the function of that name.
        if not (isinstance(value, _Alias) and name in self._names()):
            super().__setattr__(name, value)


def _retired(module: ModuleType, name: str) -> Any:
    """Gives a class that a provider no longer has, from the one that has replaced it."""
    if aliases.RENAMED.get(name) in vars(module):
        return vars(module)[aliases.RENAMED[name]]
    if name not in aliases.SQL_OPERATORS or "SQLExecuteQueryOperator" not in vars(module):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    from .providers import sql_operator

    return sql_operator(name, aliases.SQL_OPERATORS[name], module.SQLExecuteQueryOperator)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "airflow":
            return None
        if name.startswith("airflow.providers.") and not f"{name}.".startswith("airflow.providers.standard."):
            if spec := PathFinder.find_spec(name, path):
                return _with_retired_names(spec) if name in aliases.MOVED.values() else spec
        if name == "airflow.example_dags":  # An installed Airflow's examples are DAG code, and import each other.
            return PathFinder.find_spec(name, [os.path.join(entry, "airflow") for entry in sys.path])
        if name in aliases.MODULES or name in aliases.PACKAGES or name in aliases.MOVED:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Alias(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "airflow.providers":
            module.__path__ = _ProviderFolders()  # type: ignore[assignment]
        elif module.__name__ in aliases.MOVED:
            importlib.import_module(aliases.MOVED[module.__name__])


def _with_retired_names(spec: ModuleSpec) -> ModuleSpec:
    loader: Any = spec.loader
    execute = loader.exec_module

    def exec_module(module: ModuleType) -> None:
        vars(module)["__getattr__"] = functools.partial(_retired, module)
        execute(module)

    loader.exec_module = exec_module
    return spec


class _ProviderFolders(Sequence[str]):
    """Follows sys.path, as the path of a namespace package does."""

    def _folders(self) -> list[str]:
        folders = (os.path.join(entry, "airflow", "providers") for entry in sys.path)
        return [folder for folder in folders if os.path.isdir(folder)]

    def __getitem__(self, index: Any) -> Any:
        return self._folders()[index]

    def __len__(self) -> int:
        return len(self._folders())


_FINDER = _Finder()


def install(*, unless_airflow: bool = False) -> None:
    """Makes `import airflow` give Baram's SDK from now on, even where Airflow itself is installed."""
    if _FINDER in sys.meta_path:
        return
    if unless_airflow and (spec := PathFinder.find_spec("airflow")) and spec.origin:
        return
    if "airflow" in sys.modules:
        raise RuntimeError("call baram_sdk.install() before anything imports airflow")
    sys.meta_path.insert(0, _FINDER)
