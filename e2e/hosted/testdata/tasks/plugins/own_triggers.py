import asyncio

from airflow.triggers.base import BaseTrigger, TaskSkippedEvent, TriggerEvent


class Scripted(BaseTrigger):
    def __init__(self, act):
        super().__init__()
        self.act = act

    def serialize(self):
        return "own_triggers.Scripted", {"act": self.act}

    async def run(self):
        if self.act == "hang":
            await asyncio.Event().wait()
        if self.act == "raise":
            raise ValueError("the service is down")
        yield TaskSkippedEvent(xcoms={"why": "nothing new"}) if self.act == "skip" else TriggerEvent((self.act, 1))
