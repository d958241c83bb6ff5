"""The one table of Airflow's import paths. Every path is below `airflow.`, and `std` is short for `providers.standard`.

Airflow 3 files run on Airflow itself. The paths below `sdk` are here only for providers, for guarded imports, and for
the versions that release 0.1.0 stored.
"""

from __future__ import annotations

import re


def _expand(paths: str) -> list[str]:
    """Reads words in which, as in a shell, a.{b,c} stands for a.b and a.c."""
    found = []
    for word in paths.split():
        if braces := re.search(r"\{([^{}]*)\}", word):
            for choice in braces[1].split(","):
                found += _expand(word[: braces.start()] + choice + word[braces.end() :])
        else:
            found.append(re.sub(r"^std\b", "providers.standard", word))
    return found


# By module of this package, the paths that offer its names. Where a path is listed twice, the earlier module wins.
# A class is also found under any other path, since DAG files import what Airflow's modules merely happen to hold.
# An upload gets a name only where Airflow 2 has it: after a new path, renew airflow2_names.py as it says.
_PATHS = {
    "dag": "sdk decorators {models,sdk.definitions}.dag",
    "baseoperator": """
        models models.{baseoperator,abstractoperator,mappedoperator,operator,baseoperatorlink}
        sdk.bases.{operator,operatorlink} sdk.definitions.{baseoperator,mappedoperator,_internal.abstractoperator}""",
    "arguments": "models.{abstractoperator,baseoperator} sdk.definitions._internal.abstractoperator",
    "graph": """
        sdk{,.bases.operator,.definitions.edges} models.{baseoperator,taskmixin,dag} decorators.setup_teardown
        utils.{helpers,edgemodifier,dag_cycle_tester,task_group}""",
    "groups": "utils.task_group sdk.definitions.taskgroup",
    "xcomarg": "{models,sdk.definitions}.xcom_arg",
    "decorators": """
        sdk {decorators,sdk.definitions.decorators}{,.task_group,.setup_teardown} decorators.base sdk.bases.decorator
        {decorators,std.decorators}.{python,bash,sensor,branch_python,short_circuit,python_virtualenv,external_python}
        utils.{task_group,context} decorators.{condition,branch_virtualenv,branch_external_python}
        {operators,std.operators}.python sdk.definitions.asset.decorators""",
    "params": "sdk {models,sdk.definitions}.param {utils,sdk.definitions}.template utils.mixins",
    "variables": "{models,sdk.definitions}.variable",
    "connections": """
        {models,sdk.definitions}.connection hooks.{base,base_hook} sdk.bases.hook {hooks,std.hooks}.filesystem""",
    "context": """
        sdk models.{taskinstance,taskinstancekey,dagrun,dag,dataset,xcom} sdk.{bases,execution_time}.xcom
        utils.{context,operator_helpers,dag_parsing_context}
        sdk.{definitions,execution_time}.context sdk.types sdk.execution_time.task_runner
        {operators,std.operators}.python operators.python_operator""",
    "datasets": "{datasets,sdk.definitions.asset}{,.metadata}",
    "assetrecords": "datasets models.asset api_fastapi.auth.managers.models.resource_details",
    "outlets": "utils.context",
    "timetables": """
        serialization.serialized_objects utils.dates
        timetables.{base,simple,interval,trigger,events,datasets,assets,_cron,_delta}
        sdk.definitions.timetables.{simple,interval,trigger,events,assets}""",
    "exceptions": "{,sdk.,std.,sdk._shared.configuration.}exceptions",
    "states": """
        utils.{state,types,trigger_rule,weight_rule,weekday,xcom} std.utils.weekday models.xcom
        sdk.definitions._internal.types task.{trigger_rule,weight_rule}""",
    "timezone": "{utils,sdk}.timezone utils.dates",
    "dates": "utils.dates",
    "entities": "lineage.entities",
    "macros": "macros sdk.execution_time.macros",
    "configuration": "{,sdk.}configuration utils.strings settings",
    "log": "utils.log.{logging_mixin,secrets_masker} sdk.{log,_shared.secrets_masker,execution_time.secrets_masker}",
    "helpers": """
        utils.{helpers,decorators,module_loading,operator_helpers,hashlib_wrapper,platform,process_utils,timeout}
        utils.{strings,net}
        sdk.{module_loading,execution_time.timeout} sdk.bases.decorator""",
    "typing_compat": "typing_compat compat.functools",
    "dagbag": "{models,dag_processing}.dagbag",
    "dagfiles": "utils.file",
    "serde": "utils.json serialization.serde",
    "notifiers": "notifications.basenotifier sdk.bases.notifier",
    "triggers": "triggers.{base,external_task,testing} {triggers,std.triggers}.{temporal,file}",
    "providers": "providers_manager",
    "plugins": "{,sdk.}plugins_manager",
    "policies": "policies settings listeners",
    "mail": "utils.email operators.{email,email_operator}",
    "operators.basic": """
        {operators,std.operators}.{empty,branch,latest_only,datetime,weekday} {models,std.utils}.skipmixin
        operators.{smooth,dummy,dummy_operator,branch_operator,latest_only_operator}""",
    "operators.python": "{operators,std.operators}.python operators.python_operator",
    "operators.virtualenv": "{operators,std.operators}.python {utils,std.utils}.python_virtualenv",
    "operators.bash": """
        {operators,std.operators,sensors,std.sensors}.bash operators.bash_operator contrib.sensors.bash_sensor
        {hooks,std.hooks}.subprocess utils.process_utils""",
    "operators.sensors": """
        sensors.{base,base_sensor_operator} sdk.bases.sensor operators.sensors
        {sensors,std.sensors}.{python,filesystem,date_time,time_delta,weekday} std.sensors.time
        sensors.{time,time_delta,date_time}_sensor contrib.sensors.{python,file,weekday}_sensor""",
    "operators.dagruns": """
        {operators,std.operators}.trigger_dagrun operators.dagrun_operator {sensors,std.sensors}.external_task
        sensors.external_task_sensor""",
    "operators.marker": "{sensors,std.sensors}.external_task sensors.external_task_sensor",
    "priorities": "task.priority_strategy",
    "secrets": "secrets{,.base_secrets,.environment_variables,.local_filesystem,.metastore}",
    "inert": """
        version settings stats utils.{yaml,file} lineage{,.hook,.entities} sdk.lineage
        {,sdk.}io traces.tracer sdk.exceptions""",
    "unsupported": """
        settings utils.{session,db,sqlalchemy} models.{pool,log,renderedtifields,serialized_dag,taskfail}
        models.{taskinstance,taskreschedule,dataset,asset,base,xcom,slamiss} jobs.{job,base_job}
        api.client.local_client api.common{,.experimental}.{trigger_dag,mark_tasks,delete_dag} security.kerberos
        operators.{subdag,subdag_operator} io.path std.operators.hitl std.triggers.file""",
}


def _by_path() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for module, paths in _PATHS.items():
        for path in _expand(paths):
            table.setdefault(f"airflow.{path}", []).append(module)
    return table


# By Airflow's module, the modules of this package whose names it offers.
MODULES = _by_path()
OWN_MODULES = list(_PATHS)

# The paths that an Airflow 2 file may use although 2.11 lacks them: those of 1.10, and of the standard provider.
BEYOND_AIRFLOW_2 = {
    "airflow.operators": ["operators.basic", "operators.python", "operators.bash", "operators.dagruns", "mail"],
    "airflow.operators.sensors": ["operators.sensors", "operators.dagruns"],
    "airflow.sensors": ["operators.sensors", "operators.dagruns"],
    "airflow.hooks": ["connections"],
    **{path: modules for path, modules in MODULES.items() if path.startswith("airflow.providers.standard.")},
}

# What Airflow's modules import for their own use, and DAG files take from them.
_HELD = {
    "datetime:datetime": "{utils.dates,models.dag,models.baseoperator}.datetime",
    "datetime:timedelta": "{utils.dates,models.dag,models.baseoperator}.timedelta",
    "airflow.utils.timezone": "{utils.dates,models.dag,models.baseoperator,models.taskinstance}.timezone",
    "airflow.configuration:conf": "{models.baseoperator,models.taskinstance,utils.email}.conf",
}
HELD = {f"airflow.{path}": target for target, paths in _HELD.items() for path in _expand(paths)}

# What has left Airflow for a provider, or one module of a provider for another. Paths on the right are below
# `airflow.providers.`.
_MOVED = {
    "amazon.aws.hooks.base_aws": "contrib.hooks.aws_hook",
    "amazon.aws.hooks.s3": "hooks.S3_hook",
    "amazon.aws.sensors.s3": "sensors.s3_key_sensor providers.amazon.aws.sensors.s3_key",
    "apache.spark.operators.spark_submit": "contrib.operators.spark_submit_operator",
    "cncf.kubernetes.operators.pod": """
        contrib.operators.kubernetes_pod_operator providers.cncf.kubernetes.operators.kubernetes_pod""",
    "cncf.kubernetes.secret": "{,contrib.}kubernetes.secret",
    "common.sql.hooks.sql": "hooks.{dbapi,dbapi_hook}",
    "common.sql.operators.sql": """
        operators.{sql,postgres_operator,mysql_operator,sqlite_operator,mssql_operator}
        providers.{postgres.operators.postgres,mysql.operators.mysql,sqlite.operators.sqlite}
        providers.microsoft.mssql.operators.mssql""",
    "common.sql.operators.generic_transfer": "operators.generic_transfer",
    "common.sql.sensors.sql": "sensors.{sql,sql_sensor}",
    "docker.operators.docker": "operators.docker_operator",
    "ftp.hooks.ftp": "contrib.hooks.ftp_hook",
    "google.cloud.hooks.bigquery": "contrib.hooks.bigquery_hook",
    "google.cloud.hooks.gcs": "contrib.hooks.gcs_hook",
    "http.hooks.http": "hooks.http_hook",
    "http.operators.http": "operators.http_operator",
    "http.sensors.http": "sensors.http_sensor",
    "microsoft.mssql.hooks.mssql": "hooks.mssql_hook",
    "mysql.hooks.mysql": "hooks.mysql_hook",
    "postgres.hooks.postgres": "hooks.postgres_hook",
    "sftp.hooks.sftp": "contrib.hooks.sftp_hook",
    "sftp.operators.sftp": "contrib.operators.sftp_operator",
    "slack.hooks.slack": "hooks.slack_hook",
    "slack.hooks.slack_webhook": "contrib.hooks.slack_webhook_hook",
    "slack.operators.slack": "operators.slack_operator",
    "slack.operators.slack_webhook": "contrib.operators.slack_webhook_operator",
    "sqlite.hooks.sqlite": "hooks.sqlite_hook",
    "ssh.hooks.ssh": "contrib.hooks.ssh_hook",
    "ssh.operators.ssh": "contrib.operators.ssh_operator",
}
MOVED = {f"airflow.{old}": f"airflow.providers.{new}" for new, paths in _MOVED.items() for old in _expand(paths)}

# Classes that providers have renamed, by their old names.
RENAMED = {
    "AwsHook": "AwsBaseHook",
    "GoogleCloudStorageHook": "GCSHook",
    "SimpleHttpOperator": "HttpOperator",
}
# Operators that SQLExecuteQueryOperator has replaced, with the kind of connection that each took.
SQL_OPERATORS = {
    "MsSqlOperator": "mssql",
    "MySqlOperator": "mysql",
    "PostgresOperator": "postgres",
    "SqliteOperator": "sqlite",
}

# Every path that exists only because something lies below it.
PACKAGES = {
    path.rsplit(".", cut)[0]
    for path in (*MODULES, *(old for old in MOVED if not old.startswith("airflow.providers.")))
    for cut in range(1, path.count(".") + 1)
} | {old.rpartition(".")[0] for old in MOVED}
