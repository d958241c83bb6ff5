"""Names that Airflow passes on from typing."""

from typing import Literal, ParamSpec, Protocol, TypedDict, TypeGuard, runtime_checkable

__all__ = ["Literal", "ParamSpec", "Protocol", "TypeGuard", "TypedDict", "runtime_checkable"]
