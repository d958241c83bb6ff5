"""Full rebuilds at weekends, and heavy work only at night."""
import pendulum
from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.operators.datetime import BranchDateTimeOperator
from airflow.operators.weekday import BranchDayOfWeekOperator
from airflow.sensors.weekday import DayOfWeekSensor
from airflow.utils.weekday import WeekDay

with DAG("weekend_routing", schedule=None, start_date=pendulum.datetime(2024, 1, 1, tz="UTC")):
    full, delta, heavy, light = (BashOperator(task_id=name, bash_command=f"echo {name}") for name in ("full", "delta", "heavy", "light"))
    BranchDayOfWeekOperator(
        task_id="is_weekend",
        follow_task_ids_if_true="full",
        follow_task_ids_if_false="delta",
        week_day={WeekDay.SATURDAY, WeekDay.SUNDAY},
        use_task_logical_date=True,
    ) >> [full, delta]
    night = BranchDateTimeOperator(
        task_id="is_night",
        follow_task_ids_if_true=["heavy"],
        follow_task_ids_if_false=["light"],
        target_lower=pendulum.time(22, 0, 0),
        target_upper=pendulum.time(5, 0, 0),
        use_task_logical_date=True,
        trigger_rule="none_failed_min_one_success",
    )
    [full, delta] >> night >> [heavy, light]
    DayOfWeekSensor(task_id="only_mondays", week_day="Monday", use_task_logical_date=True, soft_fail=True, timeout=1, poke_interval=1)
