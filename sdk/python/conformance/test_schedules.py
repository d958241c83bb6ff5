"""Timetables, a DAG's dates and datasets give what they give in Airflow 2."""

import inspect
import subprocess
from pathlib import Path

import pytest
from surface import Subject, compare

CRON_LINES = [
    *("@hourly", "@daily", "@weekly", "@monthly", "@quarterly", "@yearly", "@midnight"),
    *("30 2 * * *", "30 1 * * *", "*/20 * * * *", "5/25 1-23/6 * * *", "0 9-11,14 * * MON-FRI", "0 22-1 * * sat-sun"),
    *("0 0 L * *", "0 0 * * L5", "0 0 * * FRI#3", "0 0 13 * FRI", "0 0 ? * 7", "0 0 29 2 *", "0 0 1-31 * 1"),
    *("0 0 */2 * 1", "0 12 * JAN,jul *", "0 0 * * * 15,45"),
]
SCHEDULES = [
    *(repr(line) for line in CRON_LINES),
    *("None", "'@once'", "timedelta(hours=36)", "relativedelta(months=1)", "relativedelta(weekday=FR, days=1)"),
    "CronDataIntervalTimetable('0 6 * * *', 'Asia/Seoul')",
    "CronTriggerTimetable('0 6 * * 1', timezone='America/New_York')",
    "CronTriggerTimetable('0 6 1 * *', timezone=pendulum.timezone(19800), interval=relativedelta(months=1))",
    "DeltaTriggerTimetable(timedelta(days=3), interval=timedelta(hours=5))",
    "EventsTimetable([at(2024, 11, 3), at(2024, 3, 9), at(2025, 1, 1), at(2023, 1, 1)])",
    "EventsTimetable([at(2024, 11, 3), at(2024, 4, 9)], restrict_to_events=True, description='votes')",
    "[Dataset('s3://a/b')]",
    "DatasetOrTimeSchedule(timetable=CronTriggerTimetable('0 1 * * 3', timezone='UTC'), datasets=[Dataset('a')])",
]


def dates_of(schedule, zone, catchup):
    import contextlib
    import datetime
    import json
    import sys
    from unittest import mock

    import pendulum
    from airflow import DAG
    from airflow.operators.empty import EmptyOperator
    from airflow.serialization.serialized_objects import decode_timetable, encode_timetable
    from airflow.utils import timezone

    def at(*parts):
        return pendulum.datetime(*parts, tz=zone)

    def shown(value):
        if isinstance(value, list | tuple):
            return [shown(part) for part in value]
        return value.astimezone(datetime.timezone.utc).isoformat() if isinstance(value, datetime.datetime) else value

    def tried(function, *arguments):
        try:
            return shown(function(*arguments))
        except ValueError:
            return "ValueError"

    names = {"at": at, "pendulum": pendulum}
    exec(
        "from datetime import timedelta\n"
        "from dateutil.relativedelta import FR, relativedelta\n"
        "from airflow.datasets import Dataset\n"
        "from airflow.timetables.datasets import DatasetOrTimeSchedule\n"
        "from airflow.timetables.events import EventsTimetable\n"
        "from airflow.timetables.interval import CronDataIntervalTimetable\n"
        "from airflow.timetables.trigger import CronTriggerTimetable, DeltaTriggerTimetable",
        names,
    )
    with DAG("d", schedule=eval(schedule, names), start_date=at(2024, 3, 9, 12), catchup=catchup) as dag:
        EmptyOperator(task_id="t", end_date=at(2029, 1, 1))
    encoded = json.loads(json.dumps(encode_timetable(dag.timetable)))
    assert type(decode_timetable(json.loads(json.dumps(encoded)))) is type(dag.timetable)
    found = {
        "encoded": encoded,
        "names": [str(dag.schedule_interval), str(dag.normalized_schedule_interval), dag.timetable.summary],
        "flags": [dag.catchup, dag.timetable.periodic, dag.timetable.can_be_scheduled],
        "restriction": shown(dag._time_restriction),
    }

    # The clock stands in the night in which New York's is set back.
    now, utcnow = datetime.datetime(2024, 11, 3, 5, 10, tzinfo=datetime.timezone.utc), timezone.utcnow
    with contextlib.ExitStack() as patches:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("utcnow") is utcnow:
                patches.enter_context(mock.patch.dict(vars(module), utcnow=lambda: now))
        infos = [dag.next_dagrun_info(None)]
        while infos[-1] and len(infos) < 60:
            infos.append(dag.next_dagrun_info(infos[-1].data_interval))
    found["runs"] = shown(infos)
    for moment in (at(2024, 3, 10, 3, 30), at(2024, 4, 1), at(2024, 11, 3, 1, 30), at(2024, 12, 31, 23, 59, 59)):
        moment = moment.in_timezone("UTC")
        found[moment.isoformat()] = {
            "manual": shown(dag.timetable.infer_manual_data_interval(run_after=moment)),
            "following": tried(dag.following_schedule, moment),
            "previous": tried(dag.previous_schedule, moment),
            "normalized": tried(dag.normalize_schedule, moment),
            "dates": shown(dag.get_run_dates(moment, moment.add(days=2))),
            "range": shown(dag.date_range(moment, end_date=moment.add(days=2))),
        }
    return found


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_dates(airflow2, schedule):
    for zone in ("UTC", "America/New_York"):
        for catchup in (True, False):
            ours, theirs = airflow2.both(dates_of, schedule, zone, catchup)
            assert ours == theirs, (zone, catchup)


def dataset_of(uri):
    from airflow.datasets import Dataset

    try:
        dataset = Dataset(uri, {"team": "a"})
    except ValueError:
        return "refused"
    return [dataset.uri, dataset.extra, repr(dataset), dataset == Dataset(dataset.uri)]


@pytest.mark.parametrize(
    "uri",
    [
        *("s3://silo/oats/", "S3://Silo/rye#part", "s3://silo", "s3://silo/c?y=1&b=2&b=&a=%7e x", "s3://me:pw@silo/a"),
        *("s3://me@silo/a", "file:///tmp/a/", "file:/tmp/a", "orders", "/tmp/a/", "//host/a/", "x-own://A/b/?b=1&a=2"),
        *("X-own://a/", "db:table/", "a b", "my_scheme://a/", "", " ", "airflow://a", "AIRFLOW://a", "s3://silo/é"),
        *("s3://[a/b", "a" * 3001),
    ],
)
def test_uris(airflow2, uri):
    ours, theirs = airflow2.both(dataset_of, uri)
    assert ours == theirs


def test_a_providers_rule_for_uris(airflow2):
    """The SDK runs in Airflow's environment here, as that has the ftp provider."""
    code = (
        f"import baram_sdk; baram_sdk.install()\n{inspect.getsource(dataset_of)}\nprint(dataset_of('ftp://host/a/')[0])"
    )
    command = [airflow2.python, "-B", "-c", code]
    ours = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert ours.strip() == airflow2.call(dataset_of, "ftp://host/a/")[0] == "ftp://host:21/a"


def conditions_and_events():
    from airflow.datasets import Dataset, DatasetAlias, DatasetAll
    from airflow.datasets.metadata import Metadata
    from airflow.utils.context import OutletEventAccessors

    a, b, c = Dataset("s3://a/"), Dataset("b"), Dataset("c")
    found = []
    for condition in (a & b & c, a | b | c, (a | b) & (a | c), DatasetAll(a)):
        uris = [uri for uri, _ in condition.iter_datasets()]
        met = [condition.evaluate(dict.fromkeys(updated, True)) for updated in ([], [a.uri], ["b", "c"], uris)]
        found.append([condition.as_expression(), repr(condition), uris, met])
    metadata = Metadata("S3://a/b/", {"n": 1}, alias=DatasetAlias("exports"))
    events = OutletEventAccessors()
    events[a].extra["n"] = 1
    events["S3://a"].extra["m"] = 2
    events[a].add(b)
    events[DatasetAlias("exports")].add(b, {"n": 3})
    events["exports"].add("c")
    accessors = {key: [accessor.extra, accessor.dataset_alias_events] for key, accessor in events.items()}
    return [found, repr(metadata), repr(DatasetAlias("exports")), accessors]


def test_conditions_and_events(airflow2):
    ours, theirs = airflow2.both(conditions_and_events)
    assert ours == theirs


FOR_THE_UI = {"it draws Airflow's graph of DAGs": "iter_dag_dependencies"}
OF_AIRFLOW_3 = "Airflow 3 has it, and a stored version may use it"


@pytest.mark.parametrize(
    ("path", "arguments", "harmless"),
    [
        ("timetables.interval.CronDataIntervalTimetable", "'@daily', 'UTC'", {}),
        ("timetables.interval.DeltaDataIntervalTimetable", "timedelta(1)", {}),
        ("timetables.trigger.CronTriggerTimetable", "'@daily', timezone='UTC'", {OF_AIRFLOW_3: "(run_immediately)"}),
        ("timetables.trigger.DeltaTriggerTimetable", "timedelta(1)", {}),
        ("timetables.events.EventsTimetable", "[]", {}),
        ("datasets.Dataset", "'a'", {**FOR_THE_UI, OF_AIRFLOW_3: "(uri) (name) (group)"}),
        ("datasets.DatasetAlias", "'a'", {**FOR_THE_UI, OF_AIRFLOW_3: "(group)"}),
        ("datasets.DatasetAll", "", FOR_THE_UI),
        ("datasets.DatasetAny", "", FOR_THE_UI),
        ("datasets.metadata.Metadata", "'a', {}", {OF_AIRFLOW_3: "(target) (extra) (asset)"}),
        (
            "utils.context.OutletEventAccessor",
            "'a'",
            {"each default is empty in both": "(extra) (dataset_alias_events)"},
        ),
    ],
)
def test_surface(airflow2, path, arguments, harmless):
    setup = f"from datetime import timedelta; it = {path.rpartition('.')[2]}({arguments})"
    compare(airflow2, Subject(f"airflow.{path}", setup), harmless=harmless)
