import pytest

from baram_sdk import settings


def test_a_refusal_names_the_setting_its_source_and_a_remedy(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AIRFLOW__CORE__ENABLE_XCOM_PICKLING", "t")
    monkeypatch.setenv("AIRFLOW__CORE__DAG_DISCOVERY_SAFE_MODE", "False")
    monkeypatch.setenv("AIRFLOW__CORE__DAG_RUN_CONF_OVERRIDES_PARAMS", "1")  # The default, in other words.
    assert [setting.name for setting in settings.refused()] == [
        "[core] enable_xcom_pickling",
        "[core] dag_discovery_safe_mode",
    ]
    [in_task] = settings.refused(in_task=True)
    assert "enable_xcom_pickling = t, from AIRFLOW__CORE__ENABLE_XCOM_PICKLING, is not supported" in in_task.message
    assert "xcom_backend" in in_task.message


def test_the_settings_in_force_show_no_secret(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AIRFLOW__CORE__DAG_CONCURRENCY", "3")
    monkeypatch.setenv("AIRFLOW__CORE__PARALLELISM", "3")
    monkeypatch.setenv("AIRFLOW__SECRETS__BACKEND_KWARGS", '{"token": "hunter2"}')
    found = {setting.name: (setting.value[:7], setting.source) for setting in settings.in_force()}
    assert found == {
        "[core] max_active_tasks_per_dag": ("3", "AIRFLOW__CORE__DAG_CONCURRENCY"),
        "[secrets] backend_kwargs": ("sha256:", "AIRFLOW__SECRETS__BACKEND_KWARGS"),
    }
