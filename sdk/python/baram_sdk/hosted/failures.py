"""Puts an exception into the one line that a try or a callback reports."""

from __future__ import annotations

from ..runtime import uploads


def describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"SystemExit: the code called exit({error.code!r})"
    detail = getattr(getattr(error, "error", None), "detail", None)  # The SDK wraps a refusal of Baram's in a dict.
    text = detail["message"] if isinstance(detail, dict) and "message" in detail else error
    return f"{type(error).__name__}: {text}".removesuffix(": ").replace(f"{uploads.root}/", "")
