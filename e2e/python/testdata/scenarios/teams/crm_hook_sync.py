"""A team's own hook and operator, on a connection from the environment."""
from functools import cached_property

import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowNotFoundException
from airflow.hooks.base import BaseHook
from airflow.models import BaseOperator


class CrmHook(BaseHook):
    conn_name_attr = "crm_conn_id"
    default_conn_name = "crm_hook_sync_api"
    conn_type = "crm"
    hook_name = "CRM"

    def __init__(self, crm_conn_id=default_conn_name):
        super().__init__()
        self.crm_conn_id = crm_conn_id

    def get_conn(self):
        return self.get_connection(self.crm_conn_id)

    def pages(self, entity, total):
        conn = self.get_conn()
        size = int(conn.extra_dejson.get("page_size", 100))
        self.log.info("Paging %s as %s", entity, conn.login)
        for offset in range(0, total, size):
            yield f"{conn.conn_type}://{conn.host}:{conn.port}/{conn.schema}/{entity}?offset={offset}"


class CrmExportOperator(BaseOperator):
    def __init__(self, *, entity, total, crm_conn_id=CrmHook.default_conn_name, **kwargs):
        super().__init__(**kwargs)
        self.entity, self.total, self.crm_conn_id = entity, total, crm_conn_id

    @cached_property
    def hook(self):
        return CrmHook(self.crm_conn_id)

    def execute(self, context):
        return list(self.hook.pages(self.entity, self.total))


with DAG("crm_hook_sync", schedule=None, start_date=pendulum.datetime(2024, 1, 1), default_args={"total": 3}):
    accounts = CrmExportOperator(task_id="accounts", entity="accounts")
    leads = CrmExportOperator(task_id="leads", entity="leads", total=5)
    CrmExportOperator(task_id="sandbox", entity="leads", crm_conn_id="crm_hook_sync_sandbox")

    @task
    def summarize(*exports):
        try:
            BaseHook.get_connection("crm_hook_sync_backup")
            backup = "present"
        except AirflowNotFoundException as error:
            backup = str(error)
        conn = CrmHook().get_conn()
        return {"pages": sum(map(len, exports)), "backup": backup, "user": conn.login, "password_length": len(conn.password)}

    summarize(accounts.output, leads.output)
