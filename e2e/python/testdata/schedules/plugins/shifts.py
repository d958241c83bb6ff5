from airflow.task.priority_strategy import PriorityWeightStrategy
from airflow.timetables.base import DagRunInfo, DataInterval, Timetable
from airflow.timetables.interval import CronDataIntervalTimetable


class Shifts(Timetable):
    """Like many a team's class, it takes no notice of catchup."""

    def __init__(self, days):
        self.days = days

    def serialize(self):
        return {"days": self.days}

    @classmethod
    def deserialize(cls, data):
        return cls(data["days"])

    def infer_manual_data_interval(self, run_after):
        return DataInterval(run_after.subtract(days=self.days), run_after)

    def next_dagrun_info(self, *, last_automated_data_interval, restriction):
        start = last_automated_data_interval.end if last_automated_data_interval else restriction.earliest
        if restriction.latest and start > restriction.latest:
            return None
        return DagRunInfo.interval(start, start.add(days=self.days))

    def generate_run_id(self, *, run_type, logical_date, data_interval, **extra):
        return f"{run_type.value}_shift_{logical_date.strftime('%m%d')}"


class Weekdays(CronDataIntervalTimetable):
    def next_dagrun_info(self, *, last_automated_data_interval, restriction):
        info = super().next_dagrun_info(last_automated_data_interval=last_automated_data_interval, restriction=restriction)
        if info and info.logical_date.in_timezone(self._timezone).weekday() > 4:
            return self.next_dagrun_info(last_automated_data_interval=info.data_interval, restriction=restriction)
        return info


class Fading(PriorityWeightStrategy):
    def get_weight(self, ti):
        return ti.task.priority_weight * max(5 - ti.try_number, 1)


class ByRun(PriorityWeightStrategy):
    def get_weight(self, ti):
        return 9 if ti.run_id.startswith("manual") else 1
