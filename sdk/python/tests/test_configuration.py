from pathlib import Path

import pytest

from baram_sdk.configuration import AirflowConfigParser


def test_values_refer_to_keys_and_variables(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    path = tmp_path / "airflow.cfg"
    path.write_text("[team]\nbase = etl\nuser = %(base)s_${TEAM}_$NO_SUCH_VARIABLE\n")
    monkeypatch.setenv("AIRFLOW_CONFIG", str(path))
    monkeypatch.setenv("TEAM", "sales")
    assert AirflowConfigParser().get("team", "user") == "etl_sales_$NO_SUCH_VARIABLE"
