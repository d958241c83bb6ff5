import asyncio
import ctypes
import os
import threading
import time
from pathlib import Path

from either import BaseHook, BaseOperator, Variable

from airflow.triggers.base import BaseTrigger, TaskFailedEvent, TaskSuccessEvent, TriggerEvent

NOTES = Path(os.environ["NOTES"])


def note(name, text):
    with open(NOTES / name, "a") as file:
        print(text, file=file)


class Scripted(BaseTrigger):
    """Does as it is told once the file NAME.go exists. It notes the process of each of its starts."""

    def __init__(self, does="fire", password=""):
        super().__init__()
        self.does, self.password = does, password

    def serialize(self):
        return "scripted.Scripted", {"does": self.does, "password": self.password}

    @property
    def name(self):
        return f"{self.task_instance.dag_id}.{self.task_instance.task_id}"

    async def run(self):
        note(f"{self.name}.starts", os.getpid())
        self.log.info("logged by %s with %s", self.name, self.password)
        await asyncio.to_thread(print, f"printed by {self.name} with {Variable.get('api_token')}")
        while not (NOTES / f"{self.name}.go").exists():
            await asyncio.sleep(0.05)
        if self.does == "block":
            while not (NOTES / f"{self.name}.unblock").exists():
                time.sleep(0.05)
        if self.does == "crash":
            ctypes.string_at(0)
        if self.does == "crash in a thread":
            threading.Timer(0.02, os._exit, [7]).start()
            await asyncio.sleep(600)
        if self.does == "raise":
            raise ValueError(f"the service refuses {self.password}")
        if self.does == "succeed":
            yield TaskSuccessEvent(xcoms={"return_value": "from the trigger"})
        elif self.does == "fail":
            yield TaskFailedEvent()
        else:
            yield TriggerEvent({"password": self.password})
            note(f"{self.name}.after", "acknowledged")

    async def on_kill(self):
        note(f"{self.name}.ends", "killed")
        if os.environ["AIRFLOW_OF_TEST"] == "2":
            note(f"{self.name}.states", self.task_instance.current_state())

    async def cleanup(self):
        note(f"{self.name}.ends", "cleaned")


class Soon(BaseTrigger):
    def serialize(self):
        return "scripted.Soon", {}

    async def run(self):
        await asyncio.sleep(0.2)
        yield TriggerEvent(None)


class Careless(BaseTrigger):
    """Looks nothing up, so that only its task has seen the password. It also fails as it is stopped, and as it cleans up."""

    def __init__(self, password):
        super().__init__()
        self.password = password

    def serialize(self):
        return "scripted.Careless", {"password": self.password}

    async def run(self):
        note("careless.starts", os.getpid())
        try:
            while not (NOTES / "careless.go").exists():
                await asyncio.sleep(0.05)
        except asyncio.CancelledError:
            raise OSError("the job cannot be cancelled") from None
        raise ValueError(f"the service refuses {self.password}")
        yield

    async def cleanup(self):
        raise OSError("the job cannot be removed")


class Defers(BaseOperator):
    def __init__(self, does="fire", wait=None, trigger=None, **kwargs):
        super().__init__(**kwargs)
        self.does, self.wait, self.trigger = does, wait, trigger

    def execute(self, context):
        password = BaseHook.get_connection("db").password
        trigger = self.trigger() if self.trigger else Scripted(self.does, password)
        self.defer(trigger=trigger, method_name="resume", timeout=self.wait)

    def resume(self, context, event):
        note(f"{self.dag_id}.{self.task_id}.resumed", context["ti"].try_number)
        print("resumed with", event)
