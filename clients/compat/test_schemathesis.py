"""Generated requests, valid and not, get no 5xx and no answer outside the contract."""

import os
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

# Each API's contract, and the path that its routes are under.
CONTRACT, ROOT = {
    "v1": ("api/openapi.yaml", "/api/v1"),
    "v2": ("api/v2/openapi.yaml", ""),
}[os.environ["FUZZ_API"]]
LEFT_OUT = [
    # These would have the server dial a generated address, or run a generated command.
    *("test_connection", "enqueue_connection_test", "post_webhook", "patch_webhook", "put_dag", "upload_dags"),
    # Its answer has no end.
    "get_events",
]


def is_no_fault(context, response, case):
    """/api/v2 answers 501 to a request for what Baram does not have."""
    if response.status_code != 501 or ROOT:
        not_a_server_error(context, response, case)


CHECKS = [
    is_no_fault,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# A generated id names nothing, so each request is sent again with these.
EXISTING = {
    "dag_id": "sample",
    "dag_run_id": "first",
    "task_id": "emit",
    "task_try_number": 1,
    "xcom_key": "return_value",
    "version": 1,
    "uri": "store%3A%2F%2Fbucket%2Forders",
    "pool_name": "default_pool",
    "role_name": "Viewer",
    "section": "core",
    "option": "executor",
    "event_log_id": 1,
    "backfill_id": 1,
    "connection_id": "unused",
    "variable_key": "key",
    "username": "ana",
    "try_number": 1,
    "version_number": 1,
    "asset_id": 1,
    "key": "key",
}
EXISTING_IN_BODY = {
    "dag_id": "cron",
    "task_id": "emit",
    "dataset_uri": "store://bucket/orders",
    "asset_id": 1,
    "role": "Viewer",
    "conn_type": "generic",
    "password": "a long password",
}

spec = schemathesis.openapi.from_path(Path(__file__).parents[2] / CONTRACT)
spec.config.phases.examples.enabled = spec.config.phases.coverage.enabled = False
spec.config.generation.update(modes=list(schemathesis.GenerationMode))


@pytest.fixture(scope="module")
def existing(api, sample):
    day = "2026-01-01T06:00:00Z"
    for path, body in {
        "/backfills": {"dag_id": "cron", "from_date": day, "to_date": day},
        "/connections": {"connection_id": "unused", "conn_type": "generic"},
        "/variables": {"key": "key", "value": ""},
        "/users": {"username": "ana", "password": "a long password"},
    }.items():
        api.post(path, json=body).raise_for_status()
    return {**EXISTING, "file_token": api.get("/dags/sample").json()["file_token"]}


def send(case):
    for name in {"wait", "timeout", "follow"} & set(case.query or {}):  # They would hold the answer back.
        del case.query[name]
    headers = {"Authorization": "Bearer " + os.environ["BARAM_TOKEN"]}
    server = os.environ["BARAM_SERVER"] + ROOT
    case.call_and_validate(base_url=server, headers=headers, checks=CHECKS, allow_redirects=False)


@spec.exclude(operation_id=LEFT_OUT).parametrize()
@seed(int(os.environ.get("FUZZ_SEED", "1")))
@settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "8")),
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
def test_contract(case, existing):
    send(case)
    in_path = {name: existing[name] for name in case.path_parameters or {} if name in existing}
    if "map_index" in (case.path_parameters or {}) or case.path.endswith("listMapped"):
        in_path |= {"task_id": "each", "map_index": 1}
    body = case.body if isinstance(case.body, dict) else {}
    in_body = {name: value for name, value in EXISTING_IN_BODY.items() if name in body}
    if (in_path or in_body) and case.method != "DELETE":
        case.path_parameters = {**(case.path_parameters or {}), **in_path}
        body.update(in_body)
        send(case)
