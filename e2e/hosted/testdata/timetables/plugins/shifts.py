import os
import time

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk import Variable
from airflow.timetables.base import DagRunInfo, DataInterval, Timetable


class Shifts(Timetable):
    """A run covers some days, and is due at 08:00 after them."""

    description = "After each shift"

    def __init__(self, days, switch=None):
        self.days, self.switch = days, switch

    def serialize(self):
        return {"days": self.days, "switch": self.switch}

    @classmethod
    def deserialize(cls, data):
        return cls(**data)

    def infer_manual_data_interval(self, *, run_after):
        return DataInterval(run_after.subtract(days=self.days), run_after)

    def generate_run_id(self, *, run_type, run_after, data_interval, **extra):
        return f"{run_type.value}_shift_{run_after:%m%d}"

    def next_dagrun_info(self, *, last_automated_data_interval, restriction):
        while self.switch and (position := Variable.get(self.switch, default="on")) != "on":
            if position == "broken":
                raise RuntimeError("the calendar is away")
            open(os.path.join(os.environ["NOTES"], "hanging"), "w").write("yes")
            time.sleep(0.2)
        start = last_automated_data_interval.end if last_automated_data_interval else restriction.earliest
        if restriction.latest and start > restriction.latest:
            return None
        end = start.add(days=self.days)
        return DagRunInfo(run_after=end.add(hours=8), data_interval=DataInterval(start, end))


class Plugin(AirflowPlugin):
    name = "shifts"
    timetables = [Shifts]
