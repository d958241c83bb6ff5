"""Assets that are written as functions, one scheduled on the other. The first is materialized on request."""

from airflow.sdk import Metadata, asset


@asset(schedule=None, uri="x-lake://raw/visits", group="raw", extra={"owner": "web"})
def asset_decorator_visits(self):
    yield Metadata(self, {"rows": 12, "group": self.group})


@asset(schedule=asset_decorator_visits, name="asset_decorator_sessions")
def say(context, asset_decorator_visits):
    latest = context["inlet_events"][asset_decorator_visits][-1]
    return [asset_decorator_visits.uri, asset_decorator_visits.extra, latest.extra, latest.source_task_id]
