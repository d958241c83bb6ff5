"""These tests compare the SDK with a real Airflow 2, whose interpreter BARAM_TEST_AIRFLOW2 names."""

import os

import pytest
from real import RealAirflow

import baram_sdk

baram_sdk.install()


@pytest.fixture(scope="session")
def airflow2(tmp_path_factory):
    python = os.environ.get("BARAM_TEST_AIRFLOW2")
    if not python:
        pytest.fail("BARAM_TEST_AIRFLOW2 must name a Python that has Airflow 2.11: run make test-airflow2")
    real = RealAirflow(python, tmp_path_factory.mktemp("airflow2"))
    yield real
    real.close()
