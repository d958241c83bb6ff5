"""Python tasks that run programs, threads and a coroutine, or leave by sys.exit."""
import asyncio
import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.hooks.subprocess import SubprocessHook
from airflow.models import Variable
from airflow.utils.operator_helpers import context_to_airflow_vars

with DAG("subprocess_tools", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def cli(**context):
        result = SubprocessHook().run_command(["sh", "-c", "echo first; echo $WHO; exit 4"], env={"WHO": "tool", "PATH": os.environ["PATH"]})
        inherited = subprocess.check_output(["printenv", "AIRFLOW_CTX_DAG_RUN_ID"], text=True).strip()
        return [result.exit_code, result.output, inherited, context_to_airflow_vars(context)["airflow.ctx.task_id"]]

    @task
    def threads():
        def checksum(name):
            return hashlib.md5((Variable.get("subprocess_tools_salt", "none") + name).encode()).hexdigest()[:6]

        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(checksum, "abcdefgh"))

    @task
    def coroutines():
        async def gather():
            return await asyncio.gather(*(asyncio.sleep(0.01, result=n * n) for n in range(3)))

        return asyncio.run(gather())

    @task
    def script_main(code, ti=None):
        ti.xcom_push("reached", True)
        sys.exit(code)

    cli() >> [threads(), coroutines(), script_main.override(task_id="exit_zero")(0), script_main.override(task_id="exit_two")(2)]
