"""The form in which Airflow 2 keeps a dataset's URI."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit, urlunsplit

from . import providers, rules
from .configuration import conf
from .helpers import import_string

_LONGEST = 3000

Normalizer = Callable[[SplitResult], SplitResult]


def check(uri: str) -> None:
    """Raises the ValueError with which Airflow refuses a URI."""
    if not uri.strip():
        raise ValueError("a dataset's URI cannot be empty")
    if not uri.isascii():
        raise ValueError(f"a dataset's URI must have ASCII characters only, unlike {uri!r}")
    if len(uri) > _LONGEST:
        raise ValueError(f"a dataset's URI may have at most {_LONGEST} characters, unlike {uri!r:.100}")
    if urlsplit(uri).scheme == "airflow":
        raise ValueError(f"the scheme of the dataset {uri!r} is reserved by Airflow")
    if conf.getboolean("core", "strict_dataset_uri_validation", fallback=False) and (parts := _tidy(uri)):
        (normalizer_of(parts.scheme) or normalize_noop)(parts)


def normalize(uri: str) -> str:
    parts = _tidy(uri)
    if parts is None:
        return uri
    try:
        parts = (normalizer_of(parts.scheme) or normalize_noop)(parts)
    except ValueError as error:
        warnings.warn(f"Airflow 3 refuses the dataset {urlunsplit(parts)}: {error}", UserWarning, stacklevel=2)
    return urlunsplit(parts)


def _tidy(uri: str) -> SplitResult | None:
    """Applies the rules that hold for every scheme. Returns None for text that is to stay as it is."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    if not parts.scheme or parts.scheme.startswith("x-"):
        return None
    host = parts.netloc.rpartition("@")[2]
    query = urlencode(sorted(parse_qsl(parts.query)))
    return SplitResult(parts.scheme, host, parts.path.rstrip("/") or "/", query, fragment="")


def normalize_noop(parts: SplitResult) -> SplitResult:
    return parts


@functools.cache
def normalizer_of(scheme: str) -> Normalizer | None:
    """Returns the rule that an installed provider has for a scheme, such as the one that adds PostgreSQL's port."""
    if scheme == "file":
        return normalize_noop
    for entry in providers._declared("dataset-uris"):
        if scheme in entry.get("schemes", ()) and "handler" in entry:
            return _load(entry["handler"]) if entry["handler"] else normalize_noop
    return None


def _load(handler: str) -> Normalizer:
    try:
        normalizer: Normalizer = import_string(handler)
    except ImportError as error:
        rules.reject(error)
        return normalize_noop
    return normalizer
