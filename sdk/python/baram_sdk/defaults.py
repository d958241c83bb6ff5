"""What Airflow 2.11 knows about its settings: their defaults, their former names, and which are secrets.

Names are "section.key". conformance/test_settings.py compares all of it with Airflow's own.
"""

from __future__ import annotations

import os

AIRFLOW_HOME = os.path.expanduser(os.path.expandvars(os.environ.get("AIRFLOW_HOME", "~/airflow")))

# Those that can change a result, and those that DAG files and providers read.
_BY_SECTION = {
    "api": {"base_url": "http://localhost:8080", "maximum_page_limit": "100"},  # Airflow 3's providers read the first.
    "celery": {"worker_concurrency": "16"},
    "celery_kubernetes_executor": {"kubernetes_queue": "kubernetes"},
    "cli": {"endpoint_url": "http://localhost:8080"},
    "core": {
        "allowed_deserialization_classes": "airflow.*",
        "allowed_deserialization_classes_regexp": "",
        "check_slas": "True",
        "dag_discovery_safe_mode": "True",
        "dag_file_processor_timeout": "50",
        "dag_ignore_file_syntax": "regexp",
        "dag_run_conf_overrides_params": "True",
        "dagbag_import_timeout": "30.0",
        "dags_are_paused_at_creation": "True",
        "dags_folder": f"{AIRFLOW_HOME}/dags",
        "default_impersonation": "",
        "default_pool_task_slot_count": "128",
        "default_task_execution_timeout": "",
        "default_task_retries": "0",
        "default_task_retry_delay": "300",
        "default_task_weight_rule": "downstream",
        "default_timezone": "utc",
        "enable_xcom_pickling": "False",
        "executor": "LocalExecutor",  # Airflow's own default runs one task at a time, which Baram's does not.
        "hide_sensitive_var_conn_fields": "True",
        "hostname_callable": "airflow.utils.net.getfqdn",
        "killed_task_cleanup_time": "60",
        "load_examples": "True",
        "max_active_runs_per_dag": "16",
        "max_active_tasks_per_dag": "16",
        "max_consecutive_failed_dag_runs_per_dag": "0",
        "max_map_length": "1024",
        "max_task_retry_delay": "86400",
        "max_templated_field_length": "4096",
        "might_contain_dag_callable": "airflow.utils.file.might_contain_dag_via_default_heuristic",
        "parallelism": "32",
        "plugins_folder": f"{AIRFLOW_HOME}/plugins",
        "security": "",
        "sensitive_var_conn_names": "",
        "strict_dataset_uri_validation": "False",
        "task_runner": "StandardTaskRunner",
        "task_success_overtime": "20",
        "test_connection": "Disabled",
        "unit_test_mode": "False",
        "xcom_backend": "airflow.models.xcom.BaseXCom",
    },
    "email": {
        "default_email_on_failure": "True",
        "default_email_on_retry": "True",
        "email_backend": "airflow.utils.email.send_email_smtp",
        "email_conn_id": "smtp_default",
        "ssl_context": "default",
    },
    "hive": {"default_hive_mapred_queue": ""},
    "kerberos": {
        "ccache": "/tmp/airflow_krb5_ccache",
        "keytab": "airflow.keytab",
        "kinit_path": "kinit",
        "principal": "airflow",
    },
    "kubernetes_executor": {
        "enable_tcp_keepalive": "True",
        "in_cluster": "True",
        "namespace": "default",
        "pod_template_file": "",
        "ssl_ca_cert": "",
        "tcp_keep_cnt": "6",
        "tcp_keep_idle": "120",
        "tcp_keep_intvl": "30",
        "verify_ssl": "True",
        "worker_container_repository": "",
        "worker_container_tag": "",
    },
    "lineage": {"backend": ""},
    "local_kubernetes_executor": {"kubernetes_queue": "kubernetes"},
    "logging": {
        "base_log_folder": f"{AIRFLOW_HOME}/logs",
        "log_format": "[%(asctime)s] {%(filename)s:%(lineno)d} %(levelname)s - %(message)s",
        "logging_level": "INFO",
        "remote_base_log_folder": "",
        "remote_log_conn_id": "",
        "remote_logging": "False",
        "simple_log_format": "%(asctime)s %(levelname)s - %(message)s",
    },
    "metrics": {"statsd_host": "localhost", "statsd_on": "False", "statsd_port": "8125", "statsd_prefix": "airflow"},
    "operators": {
        "allow_illegal_arguments": "False",
        "default_cpus": "1",
        "default_deferrable": "false",
        "default_disk": "512",
        "default_gpus": "0",
        "default_owner": "airflow",
        "default_queue": "default",
        "default_ram": "512",
    },
    "scheduler": {
        "allow_trigger_in_future": "False",
        "allowed_run_id_pattern": "^[A-Za-z0-9_.~:+-]+$",
        "catchup_by_default": "True",
        "child_process_log_directory": f"{AIRFLOW_HOME}/logs/scheduler",
        "create_cron_data_intervals": "True",
        "create_delta_data_intervals": "True",
        "ignore_first_depends_on_past_by_default": "True",
        "min_file_process_interval": "30",
        "use_job_schedule": "True",
    },
    "secrets": {"backend": "", "backend_kwargs": "", "cache_ttl_seconds": "900", "use_cache": "False"},
    "sensors": {"default_timeout": "604800"},
    "smtp": {
        "smtp_host": "localhost",
        "smtp_mail_from": "airflow@example.com",
        "smtp_port": "25",
        "smtp_retry_limit": "5",
        "smtp_ssl": "False",
        "smtp_starttls": "True",
        "smtp_timeout": "30",
    },
    "webserver": {
        "base_url": "http://localhost:8080",
        "dag_default_view": "grid",
        "dag_orientation": "LR",
        "default_ui_timezone": "UTC",
        "web_server_host": "0.0.0.0",
        "web_server_port": "8080",
    },
}
DEFAULTS = {f"{section}.{key}": value for section, values in _BY_SECTION.items() for key, value in values.items()}

# Only these may be given as KEY_cmd or KEY_secret. The last line has the providers'.
SENSITIVE = {
    *("core.dataset_manager_kwargs", "core.fernet_key", "core.internal_api_secret_key", "database.sql_alchemy_conn"),
    *("database.sql_alchemy_engine_args", "logging.remote_task_handler_kwargs", "secrets.backend_kwargs"),
    *("sentry.sentry_dsn", "smtp.smtp_password", "webserver.secret_key"),
    *("celery.broker_url", "celery.flower_basic_auth", "celery.result_backend"),
}

# By the present section and the former, the keys that have moved and kept their names.
_MOVED = {
    ("celery", "core"): "worker_precheck",
    ("database", "core"): """
        load_default_connections max_db_retries sql_alchemy_conn sql_alchemy_connect_args sql_alchemy_max_overflow
        sql_alchemy_pool_enabled sql_alchemy_pool_pre_ping sql_alchemy_pool_recycle sql_alchemy_pool_size
        sql_alchemy_schema sql_engine_collation_for_ids sql_engine_encoding""",
    ("fab", "webserver"): "auth_rate_limit auth_rate_limited update_fab_perms",
    ("logging", "celery"): "worker_log_server_port",
    ("logging", "core"): """
        base_log_folder colored_console_log colored_formatter_class colored_log_format
        dag_processor_manager_log_location encrypt_s3_logs fab_logging_level interleave_timestamp_parser
        log_filename_template log_format log_processor_filename_template logging_config_class logging_level
        remote_base_log_folder remote_log_conn_id remote_logging simple_log_format task_log_prefix_template
        task_log_reader use_historical_filename_templates""",
    ("metrics", "scheduler"): """
        stat_name_handler statsd_allow_list statsd_custom_client_path statsd_datadog_enabled
        statsd_datadog_metrics_tags statsd_datadog_tags statsd_host statsd_on statsd_port statsd_prefix""",
    ("operators", "celery"): "default_queue",
}
# By its present name, the one that a setting used to have. All of [kubernetes_executor] used to be [kubernetes].
FORMER_NAMES = {
    **{f"{new}.{key}": f"{old}.{key}" for (new, old), keys in _MOVED.items() for key in keys.split()},
    "api.access_control_allow_origins": "api.access_control_allow_origin",
    "api.auth_backends": "api.auth_backend",
    "core.default_pool_task_slot_count": "core.non_pooled_task_slot_count",
    "core.hide_sensitive_var_conn_fields": "admin.hide_sensitive_variable_fields",
    "core.max_active_tasks_per_dag": "core.dag_concurrency",
    "core.sensitive_var_conn_names": "admin.sensitive_variable_fields",
    "metrics.metrics_allow_list": "metrics.statsd_allow_list",
    "metrics.metrics_block_list": "metrics.statsd_block_list",
    "scheduler.parsing_cleanup_interval": "scheduler.deactivate_stale_dags_interval",
    "scheduler.parsing_processes": "scheduler.max_threads",
    "scheduler.scheduler_idle_sleep_time": "scheduler.processor_poll_interval",
    "scheduler.task_queued_timeout_check_interval": "kubernetes_executor.worker_pods_pending_timeout_check_interval",
}
