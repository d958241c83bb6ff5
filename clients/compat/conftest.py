"""Other people's tools against a real server, which ../clients_test.go starts."""

import os
from pathlib import Path

import httpx
import pytest


@pytest.fixture(scope="session")
def api():
    headers = {"Authorization": "Bearer " + os.environ["BARAM_TOKEN"]}
    with httpx.Client(base_url=os.environ["BARAM_SERVER"] + "/api/v1", headers=headers, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def sample(api):
    """Uploads the sample DAGs, and leaves the finished run "first" of the DAG "sample"."""
    files = [("file", (path.name, path.read_bytes())) for path in Path(__file__).parent.glob("dags/*.yaml")]
    api.post("/dags", files=files).raise_for_status()
    run = api.post("/dags/sample/dagRuns?wait=50", json={"dag_run_id": "first", "conf": {"a": [1, None]}})
    assert run.json()["state"] == "success", run.text
