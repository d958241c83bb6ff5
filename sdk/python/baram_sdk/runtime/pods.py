"""Turns Airflow's executor_config into the document's, for the Kubernetes executor."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Mapping
from typing import Any

from .. import log
from . import uploads

NO_MUTATION_HOOK = "pod_mutation_hook is not called, so set pod_override in a task_policy"
_OWN_KEYS = ("image", "resources", "env", "node_selector", "pod_override")

# Where the keys of Airflow 1's {"KubernetesExecutor": {...}} go, which Airflow 2 still reads.
_METADATA = ("pod_override", "metadata")
_SPEC = ("pod_override", "spec")
_OLD_KEYS: dict[str, tuple[str, ...]] = {
    "image": ("image",),
    "node_selectors": ("node_selector",),
    "resources": ("resources",),
    "request_cpu": ("resources", "requests", "cpu"),
    "request_memory": ("resources", "requests", "memory"),
    "limit_cpu": ("resources", "limits", "cpu"),
    "limit_memory": ("resources", "limits", "memory"),
    "name": (*_METADATA, "name"),
    "namespace": (*_METADATA, "namespace"),
    "labels": (*_METADATA, "labels"),
    "annotations": (*_METADATA, "annotations"),
    "affinity": (*_SPEC, "affinity"),
    "dnspolicy": (*_SPEC, "dnsPolicy"),
    "hostnetwork": (*_SPEC, "hostNetwork"),
    "init_containers": (*_SPEC, "initContainers"),
    "priority_class_name": (*_SPEC, "priorityClassName"),
    "schedulername": (*_SPEC, "schedulerName"),
    "security_context": (*_SPEC, "securityContext"),
    "service_account_name": (*_SPEC, "serviceAccountName"),
    "tolerations": (*_SPEC, "tolerations"),
    "volumes": (*_SPEC, "volumes"),
}
_OLD_CONTAINER_KEYS = {"image_pull_policy": "imagePullPolicy", "ports": "ports", "volume_mounts": "volumeMounts"}


def translate(config: Mapping[str, Any] | None) -> tuple[dict[str, Any], list[str]]:
    """Returns the document's executor_config, and the keys that Airflow's Kubernetes executor does not read either.

    What cannot be carried is named under "unsupported". That fails the task in a pod, and on no other executor.
    """
    given = _manifest(config or {})
    result = {key: given.pop(key) for key in _OWN_KEYS if key in given}
    unsupported = []
    if given.pop("pod_template_file", None):
        unsupported.append("pod_template_file is not read, so give that pod as pod_override")
    for key, value in given.pop("KubernetesExecutor", {}).items():
        if not _carry_old_key(result, key, value):
            unsupported.append(f"{key} in KubernetesExecutor is not supported, so use pod_override")
    for place, text in _texts(result, ""):
        if log.redact(text) != text:
            unsupported.append(f"{place} holds a secret, which every viewer could read, so name a Kubernetes Secret")
        elif uploads.root and uploads.root in text:
            unsupported.append(f"{place} holds the path of an uploaded file, which is another one in the pod")
    if unsupported:
        result["unsupported"] = unsupported
    return result, sorted(map(str, given))


def _carry_old_key(result: dict[str, Any], key: str, value: Any) -> bool:
    """Puts a key of the older form in its place, and tells whether it has one."""
    if key in _OLD_KEYS:
        _put(result, _OLD_KEYS[key], value)
    elif key in _OLD_CONTAINER_KEYS:
        _main_container(result)[_OLD_CONTAINER_KEYS[key]] = value
    elif key == "envs" and isinstance(value, list):
        _main_container(result)["env"] = value
    elif key == "envs":
        result["env"] = value
    elif key == "configmaps":
        _main_container(result)["envFrom"] = [{"configMapRef": {"name": name}} for name in value]
    elif key == "image_pull_secrets":
        _put(result, (*_SPEC, "imagePullSecrets"), [{"name": name} for name in value.split(",") if name])
    elif key == "ephemeral-storage":
        _put(result, ("resources", "requests", key), value)
        _put(result, ("resources", "limits", key), value)
    else:
        return False
    return True


def _put(result: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
    for parent in path[:-1]:
        result = result.setdefault(parent, {})
    result[path[-1]] = value


def _main_container(result: dict[str, Any]) -> dict[str, Any]:
    spec = result.setdefault("pod_override", {}).setdefault("spec", {})
    containers: list[dict[str, Any]] = spec.setdefault("containers", [{"name": "base"}])
    return next((container for container in containers if container.get("name") == "base"), containers[0])


def _texts(value: Any, place: str) -> Iterator[tuple[str, str]]:
    """Yields each text in a manifest, after its place, such as env.TOKEN."""
    if isinstance(value, str):
        yield place.removeprefix("."), value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, f"{place}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(item, f"{place}[{index}]")


def _manifest(value: Any) -> Any:
    """Returns a copy of value with the kubernetes package's models, such as V1Pod, spelt as in a manifest."""
    if isinstance(value, Mapping):
        return {key: _manifest(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_manifest(item) for item in value]
    if type(value).__module__.startswith("kubernetes."):
        return importlib.import_module("kubernetes.client").ApiClient().sanitize_for_serialization(value)
    return value
