"""Guards a task that expands over a list which its file works out as it loads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

# A run keeps its version, while the server parses such a file again. A clear moves the run to the latest version.
ADVICE = (
    "clear this task once the DAG has a newer version, which the server makes within reparse_interval, "
    "and a push makes at once"
)


def describe_change(mapping: Mapping[str, Any], job: Mapping[str, Any]) -> str:
    """Says how the lists of a mapping, as a document would write it now, differ from those that made the instances."""
    sources = [mapping["expand_kwargs"]] if "expand_kwargs" in mapping else mapping["expand"].values()
    now = [len(source) for source in sources if isinstance(source, list) and source]
    before = job["literal_lengths"]
    if now == before:
        return ""
    return (
        f"the task expands over lists of {now} items, which had {before} when this run's version was made, "
        f"so something that {job['file']} reads has changed: {ADVICE}"
    )
