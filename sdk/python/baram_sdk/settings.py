"""What becomes of each of Airflow 2.11's settings: it is honoured, it cannot change a result, or it is refused.

conformance/test_settings.py walks Airflow's own list, and fails on a setting that is in no class or in two.
"""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from .configuration import conf
from .defaults import DEFAULTS, SENSITIVE
from .exceptions import AirflowConfigException


def _names(**keys_by_section: str) -> list[str]:
    return [f"{section}.{key}" for section, keys in keys_by_section.items() for key in keys.split()]


HONOURED = _names(
    core="""
        allowed_deserialization_classes allowed_deserialization_classes_regexp check_slas
        dags_are_paused_at_creation default_impersonation default_task_execution_timeout default_task_retries
        default_task_retry_delay default_task_weight_rule default_timezone max_active_runs_per_dag
        max_active_tasks_per_dag max_consecutive_failed_dag_runs_per_dag sensitive_var_conn_names
        strict_dataset_uri_validation xcom_backend""",
    email="default_email_on_failure default_email_on_retry email_backend email_conn_id from_email ssl_context",
    operators="allow_illegal_arguments default_deferrable default_owner default_queue",
    scheduler="catchup_by_default create_cron_data_intervals ignore_first_depends_on_past_by_default",
    secrets="backend backend_kwargs",
    sensors="default_timeout",
    smtp="""
        smtp_host smtp_mail_from smtp_password smtp_port smtp_retry_limit smtp_ssl smtp_starttls smtp_timeout
        smtp_user""",
)

# They say how Airflow's own processes, database, logs and pages work, or a setting of Baram's has taken their place.
# A star stands for a whole section.
WITHOUT_EFFECT = [
    *_names(api="*", cli="*", database="*", debug="*", kerberos="*", logging="*", metrics="*", sentry="*"),
    *_names(traces="*", triggerer="*", webserver="*"),
    # Baram has its own: see the column "In Airflow" of docs/settings.md. Pools and plugins come through its API.
    *_names(
        core="""
            dag_file_processor_timeout dagbag_import_timeout dags_folder default_pool_task_slot_count executor
            fernet_key killed_task_cleanup_time max_map_length parallelism plugins_folder""",
        scheduler="min_file_process_interval scheduler_zombie_task_threshold",
    ),
    # They only allow or show more or less than Baram does anyway.
    *_names(
        core="""
            dagbag_import_error_traceback_depth dagbag_import_error_tracebacks hide_sensitive_var_conn_fields
            load_examples max_num_rendered_ti_fields_per_task max_templated_field_length test_connection""",
    ),
    *_names(
        core="""
            auth_manager compress_serialized_dags daemon_umask database_access_isolation dataset_manager_kwargs
            donot_pickle execute_tasks_new_python_interpreter hostname_callable internal_api_secret_key
            internal_api_url lazy_discover_providers lazy_load_plugins min_serialized_dag_fetch_interval
            min_serialized_dag_update_interval mp_start_method task_success_overtime""",
        operators="default_cpus default_disk default_gpus default_ram",
        scheduler="""
            create_delta_data_intervals
            child_process_log_directory dag_dir_list_interval dag_stale_not_seen_duration enable_health_check
            file_parsing_sort_mode job_heartbeat_sec local_task_job_heartbeat_sec max_callbacks_per_loop
            max_dagruns_per_loop_to_schedule max_dagruns_to_create_per_loop max_tis_per_query num_runs
            orphaned_tasks_check_interval parsing_cleanup_interval parsing_pre_import_modules parsing_processes
            pool_metrics_interval print_stats_interval schedule_after_task_execution scheduler_health_check_server_host
            scheduler_health_check_server_port scheduler_health_check_threshold scheduler_heartbeat_sec
            scheduler_idle_sleep_time stale_dag_threshold standalone_dag_processor task_queued_timeout
            task_queued_timeout_check_interval trigger_timeout_check_interval use_row_level_locking
            zombie_detection_interval""",
        secrets="cache_ttl_seconds use_cache",
    ),
]

_NAME_THE_FILES = "have each DAG file mention both airflow and dag, if only in a comment"
_OWN_MESSAGE = "send a message of your own from on_failure_callback"

# With what to do besides removing it. These act in the process of a task.
_REFUSED_IN_TASKS = {
    "core.dag_run_conf_overrides_params": "give a run's conf no key that is also the name of a param",
    "core.enable_xcom_pickling": "pass data that JSON can hold, or set an xcom_backend",
    "core.security": "set KRB5CCNAME where tasks run, and renew the ticket with kinit",
    "core.task_runner": "limit tasks with the Kubernetes executor",
    "core.unit_test_mode": "set it only where your unit tests run",
    "lineage.backend": "report lineage from a task's post_execute",
}
REFUSED = {
    **_REFUSED_IN_TASKS,
    "core.dag_discovery_safe_mode": _NAME_THE_FILES,
    "core.dag_ignore_file_syntax": "start each .airflowignore with the line '# syntax: glob'",
    "core.dataset_manager_class": "subscribe a webhook to the events",
    "core.max_task_retry_delay": "set max_retry_delay on the tasks",
    "core.might_contain_dag_callable": _NAME_THE_FILES,
    "email.html_content_template": _OWN_MESSAGE,
    "email.subject_template": _OWN_MESSAGE,
    "scheduler.allow_trigger_in_future": "pass a future date in the run's conf",
    "scheduler.allowed_run_id_pattern": "keep run ids to letters, digits and _ . ~ : + -",
    "scheduler.use_job_schedule": "start Baram with --use-job-schedule=false",
}


class Setting(NamedTuple):
    """A setting that is not at its default."""

    name: str  # Such as "[core] enable_xcom_pickling".
    value: str  # Of a secret, a digest.
    source: str  # The variable or the file that sets it.
    remedy: str | None  # Only a refused setting has one.

    @property
    def message(self) -> str:
        return (
            f"Airflow's setting {self.name} = {self.value}, from {self.source}, is not supported: "
            f"remove it, and {self.remedy}"
        )


def _is_default(name: str, value: str) -> bool:
    default = DEFAULTS.get(name, "")
    if default.lower() not in ("true", "false"):
        return value.strip() == default or value.strip().lower() == default == "utc"
    try:
        return bool(conf.getboolean(*name.split(".")) == (default.lower() == "true"))
    except AirflowConfigException:
        return False


def _changed(names: list[str]) -> list[Setting]:
    found = []
    for name in names:
        section, key = name.split(".")
        written = conf.written(section, key)
        if written is None:
            continue
        # A secret is compared as it is written, so that no command runs and no backend is asked.
        value = written.text if name in SENSITIVE else conf.get(section, key)
        if _is_default(name, value):
            continue
        if name in SENSITIVE:
            value = f"sha256:{hashlib.sha256(value.encode()).hexdigest()[:12]}"
        found.append(Setting(f"[{section}] {key}", value, written.source, REFUSED.get(name)))
    return found


def in_force() -> list[Setting]:
    """Returns this machine's honoured and refused settings that are not at their default."""
    return _changed([*HONOURED, *REFUSED])


def refused(*, in_task: bool = False) -> list[Setting]:
    """Returns the settings that refuse a file, or with in_task those that fail a task on this machine."""
    return _changed(list(_REFUSED_IN_TASKS if in_task else REFUSED))
