"""DAG files have Airflow 2's graphs and dates on a Baram server. See scripts/compare-graphs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from test_schedules import SCHEDULES

ROOT = Path(__file__).parents[3]

# Each is refused, with these words.
REFUSED = {"example_subdag_operator.py": "SubDagOperator", "tutorial_objectstorage.py": "ObjectStoragePath"}


def folder_of_examples():
    from airflow import example_dags

    return example_dags.__path__[0]


def compare_graphs(airflow2, folder):
    program = os.environ.get("TEST_BINARY", ROOT / "bin/baram")
    command = [airflow2.python, ROOT / "scripts/compare-graphs", "--baram", program, folder]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_scheduler_gives_each_schedules_dates(airflow2, tmp_path):
    (tmp_path / "every_schedule.py").write_text(f"""
from datetime import timedelta
import pendulum
from airflow import DAG
from airflow.datasets import Dataset
from airflow.operators.empty import EmptyOperator
from airflow.timetables.datasets import DatasetOrTimeSchedule
from airflow.timetables.events import EventsTimetable
from airflow.timetables.interval import CronDataIntervalTimetable
from airflow.timetables.trigger import CronTriggerTimetable, DeltaTriggerTimetable
from dateutil.relativedelta import FR, relativedelta

def at(*parts):
    return pendulum.datetime(*parts, tz="America/New_York")

for number, schedule in enumerate([{", ".join(SCHEDULES)}]):
    # With catch-up, the dates do not depend on the day on which this runs.
    with DAG(f"d{{number}}", schedule=schedule, start_date=at(2024, 3, 9, 12), catchup=True):
        EmptyOperator(task_id="t")
""")
    report = compare_graphs(airflow2, tmp_path)
    assert "1 of 1 alike" in report, report


def test_examples(airflow2, tmp_path):
    # Their plugins/ is a package of Airflow's, from which they import. It is no project's folder of plugins.
    examples = tmp_path / "examples"
    shutil.copytree(airflow2.call(folder_of_examples), examples, ignore=shutil.ignore_patterns("plugins"))
    report = compare_graphs(airflow2, examples)

    others = {file: (verdict, cause) for verdict, file, cause in re.findall(r"^  (.+?): (\S+\.py): (.*)", report, re.M)}
    assert others.keys() == REFUSED.keys(), report
    for file, (verdict, cause) in others.items():
        assert verdict == "Baram refuses" and REFUSED[file] in cause, report
    alike, counted = map(int, re.findall(r"(\d+) of (\d+) alike", report)[0])
    assert alike >= 0.95 * counted > 0, report
