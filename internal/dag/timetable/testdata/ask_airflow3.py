"""Prints, as JSON, what Airflow 3's stock timetables answer in seeded cases, each with the document that Baram makes of it."""

import contextlib
import json
import random
import sys
from datetime import timedelta
from unittest import mock

import pendulum
from airflow.sdk import DAG
from airflow.serialization.decoders import decode_timetable
from airflow.serialization.encoders import encode_timetable
from airflow.timetables import events, interval, simple, trigger
from airflow.timetables.base import TimeRestriction
from dateutil.relativedelta import relativedelta

from baram_sdk.hosted.documents import schedules

LINES = ["@daily", "@hourly", "@weekly", "@monthly", "0 6 * * *", "*/20 * * * *", "30 9 * * MON-FRI", "0 12,18 * * *", "0 8 L * *"]
SPANS = [timedelta(minutes=45), timedelta(hours=7), timedelta(days=1), relativedelta(months=1), relativedelta(months=3, days=2)]
ZONES = ["UTC", "Asia/Seoul", "America/New_York", "Europe/Berlin"]
# The last two are close to a change of clocks.
DAYS = [pendulum.datetime(2025, 1, 31), pendulum.datetime(2025, 7, 1), pendulum.datetime(2025, 3, 8), pendulum.datetime(2025, 10, 25)]


def choose_schedule(r, zone, near):
    line, span = r.choice(LINES), r.choice(SPANS)
    window = r.choice([timedelta(), r.choice(SPANS)])
    options = {"timezone": zone, "interval": window, "run_immediately": r.choice([False, True, timedelta(hours=2)])}
    dates = [near.add(hours=r.randint(-200, 200)) for _ in range(r.randint(0, 6))]
    return r.choice(
        [
            line,
            span,
            r.choice(["@once", "@continuous"]),
            trigger.CronTriggerTimetable(line, **options),
            trigger.MultipleCronTriggerTimetable(*r.sample(LINES, 2), **options),
            trigger.DeltaTriggerTimetable(span, interval=window),
            interval.CronDataIntervalTimetable(line, zone),
            interval.DeltaDataIntervalTimetable(span),
            events.EventsTimetable(dates, restrict_to_events=r.random() < 0.5),
        ]
    )


@contextlib.contextmanager
def frozen(now):
    with contextlib.ExitStack() as stack:
        for module in (trigger, interval, events.timezone, simple.timezone):
            stack.enter_context(mock.patch.object(module, "utcnow", lambda: now))
        stack.enter_context(mock.patch("time.time", now.timestamp))
        yield


def written(covered):
    return {"Start": covered.start, "End": covered.end}


def case(seed):
    r = random.Random(seed)
    zone = r.choice(ZONES)
    now = r.choice(DAYS).add(hours=r.randint(0, 48), seconds=r.choice([0, 60, r.randint(0, 3600)]))
    start = r.choice([None, now.subtract(hours=r.randint(-50, 2000)).start_of("hour")])
    end = r.choice([None, None, (start or now).add(days=r.randint(1, 90))])
    catchup = start is not None and r.random() < 0.5
    dag = DAG("d", schedule=choose_schedule(r, zone, now), start_date=start and start.in_timezone(zone), max_active_runs=1)
    zone = dag.timezone.name
    encoded = encode_timetable(dag.timetable)
    timetable = decode_timetable(encoded)
    document = {"dag_id": "d", "airflow": 3, "tasks": [], "timezone": zone, "catchup": catchup, "max_active_runs": 1}
    document |= {"schedule": schedules.schedule(timetable, encoded, zone), "start_date": start, "end_date": end}

    manual = {"Now": now, "Run": written(timetable.infer_manual_data_interval(run_after=now))}
    steps, last = [], None
    while len(steps) < 6:
        with frozen(now):
            last = timetable.next_dagrun_info_v2(last_dagrun_info=last, restriction=TimeRestriction(start, end, catchup))
        steps.append({"Now": now, "Run": last and written(last.data_interval)})
        if last is None:
            break
        assert last.run_after == last.data_interval.end
        now = max(now, last.run_after).astimezone(pendulum.UTC).add(seconds=r.choice([1, 1, 5000, 200_000]))
    return {"Document": document, "Steps": steps, "Manual": manual}


with open(sys.argv[1], "w") as out:
    json.dump([case(seed) for seed in range(1500)], out, default=lambda moment: moment.isoformat())
