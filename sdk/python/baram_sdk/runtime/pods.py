"""Turns Airflow's executor_config into the document's, for the Kubernetes executor."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

# Where the keys of Airflow 1's {"KubernetesExecutor": {...}} go, which Airflow 2 still reads.
_OLD_KEYS: dict[str, tuple[str, ...]] = {
    "image": ("image",),
    "envs": ("env",),
    "node_selectors": ("node_selector",),
    "request_cpu": ("resources", "requests", "cpu"),
    "request_memory": ("resources", "requests", "memory"),
    "limit_cpu": ("resources", "limits", "cpu"),
    "limit_memory": ("resources", "limits", "memory"),
    "labels": ("pod_override", "metadata", "labels"),
    "annotations": ("pod_override", "metadata", "annotations"),
    "affinity": ("pod_override", "spec", "affinity"),
    "tolerations": ("pod_override", "spec", "tolerations"),
    "service_account_name": ("pod_override", "spec", "serviceAccountName"),
}
_OWN_KEYS = ("image", "resources", "env", "node_selector", "pod_override")


def translate(config: Mapping[str, Any] | None) -> tuple[dict[str, Any], list[str]]:
    """Returns the document's executor_config, and the keys that have no place in it."""
    given = dict(config or {})
    old = dict(given.pop("KubernetesExecutor", None) or {})
    result = {key: _manifest(given.pop(key)) for key in _OWN_KEYS if key in given}
    for key in sorted(_OLD_KEYS.keys() & old.keys()):
        *parents, name = _OLD_KEYS[key]
        place = result
        for parent in parents:
            place = place.setdefault(parent, {})
        place[name] = _manifest(old.pop(key))
    return result, sorted(map(str, [*given, *old]))


def _manifest(value: Any) -> Any:
    """Returns a copy of value with the kubernetes package's models, such as V1Pod, spelt as in a manifest."""
    if isinstance(value, Mapping):
        return {key: _manifest(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_manifest(item) for item in value]
    if type(value).__module__.startswith("kubernetes."):
        return importlib.import_module("kubernetes.client").ApiClient().sanitize_for_serialization(value)
    return value
