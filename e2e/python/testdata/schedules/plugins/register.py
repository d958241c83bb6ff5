import shifts
from airflow.plugins_manager import AirflowPlugin


class Shifts(AirflowPlugin):
    name = "shifts"
    timetables = [shifts.Shifts, shifts.Weekdays]
    priority_weight_strategies = [shifts.Fading, shifts.ByRun]
