"""The graph depends on a section of Airflow's configuration, on the environment and on Airflow's version."""
import logging
import os
from datetime import datetime

import airflow
from airflow.configuration import conf
from airflow.decorators import task
from airflow.exceptions import AirflowConfigException
from airflow.version import version

log = logging.getLogger(__name__)
STAGE = conf.get("deployment_settings", "stage", fallback="dev")
SCHEDULE = {"schedule" if tuple(map(int, version.split(".")[:2])) >= (2, 4) else "schedule_interval": None}

with airflow.DAG("deployment_settings", start_date=datetime(2024, 1, 1), tags=[STAGE], **SCHEDULE):

    @task
    def shard(number):
        log.info("Shard %d of %s", number, STAGE)
        return f"{STAGE}-{number}"

    @task
    def smoke_test(names, **context):
        try:
            conf.get("deployment_settings", "region")
        except AirflowConfigException:
            names.append("no region")
        return [names, context["conf"].get("core", "default_timezone"), conf.has_option("deployment_settings", "stage"), airflow.__version__.split(".")[0]]

    shards = [shard.override(task_id=f"shard_{n}")(n) for n in range(conf.getint("deployment_settings", "shards"))]
    if os.getenv("DEPLOYMENT_SETTINGS_SMOKE"):
        smoke_test(shards)
