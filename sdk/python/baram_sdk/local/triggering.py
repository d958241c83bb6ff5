"""Airflow 2.11's trigger rules, for a task whose parents have all ended."""

from __future__ import annotations

from ..states import TriggerRule

_FAILURES = {"failed", "upstream_failed"}


def after_all_succeeded(states: list[str]) -> str | None:
    """Returns the state that a task gets without running, or None if it runs."""
    if _FAILURES.intersection(states):
        return "upstream_failed"
    return "skipped" if "skipped" in states else None


def verdict(rule: str, parents: list[str], setups: list[str]) -> str | None:
    """The same for any rule, given the states of the parents, and of the setups among them."""
    states = set(parents)
    has_failure, has_success, all_skipped = bool(states & _FAILURES), "success" in states, states == {"skipped"}
    if not parents:
        return None
    match rule:
        case TriggerRule.ALL_SUCCESS:
            return after_all_succeeded(parents)
        case TriggerRule.ALL_FAILED if not states <= _FAILURES:
            return "skipped"
        case TriggerRule.ALL_SKIPPED if not all_skipped:
            return "skipped"
        case TriggerRule.ONE_SUCCESS if not has_success:
            return "skipped" if all_skipped else "upstream_failed"
        case TriggerRule.ONE_FAILED if not has_failure:
            return "skipped"
        case TriggerRule.ONE_DONE if not (has_success or "failed" in states):
            return "skipped"
        case TriggerRule.NONE_FAILED | TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS if has_failure:
            return "upstream_failed"
        case TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS if all_skipped:
            return "skipped"
        case TriggerRule.NONE_SKIPPED if "skipped" in states:
            return "skipped"
        case TriggerRule.ALL_DONE_SETUP_SUCCESS if setups and "success" not in setups:
            return "skipped" if set(setups) == {"skipped"} else "upstream_failed"
    return None
