"""A trigger of a team's own, which the triggerer imports from this file."""
import asyncio
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowException
from airflow.sensors.base import BaseSensorOperator
from airflow.triggers.base import BaseTrigger, TriggerEvent


class ExportTrigger(BaseTrigger):
    def __init__(self, export_id, pages):
        super().__init__()
        self.export_id, self.pages = export_id, pages

    def serialize(self):
        return "async_export_trigger.ExportTrigger", {"export_id": self.export_id, "pages": self.pages}

    async def run(self):
        for page in range(self.pages):
            self.log.info("Page %d", page)
            await asyncio.sleep(0.2)
        yield TriggerEvent({"status": "success" if self.pages else "error", "id": self.export_id, "pages": self.pages})


class ExportSensor(BaseSensorOperator):
    template_fields = ("export_id",)

    def __init__(self, export_id, pages, **kwargs):
        super().__init__(**kwargs)
        self.export_id, self.pages = export_id, pages

    def execute(self, context):
        context["ti"].xcom_push("requested", self.export_id)
        self.defer(trigger=ExportTrigger(self.export_id, self.pages), method_name="execute_complete")

    def execute_complete(self, context, event):
        if event["status"] == "error":
            raise AirflowException(f"{event['id']} is empty")
        return event


with DAG("async_export_trigger", schedule=None, start_date=datetime(2024, 1, 1)):
    contacts = ExportSensor(task_id="contacts", export_id="contacts-{{ ds }}", pages=3)
    ExportSensor(task_id="deals", export_id="deals", pages=0, retries=1, retry_delay=1)

    @task
    def download(event, requested):
        return [requested, event["pages"]]

    download(contacts.output, contacts.output["requested"])
