"""Airflow 3's own client, unmodified, calls every operation that it has. It holds each answer to its models."""

import json
import os
import time
from datetime import datetime, timezone

import httpx
import pytest
from airflow_client import client as models
from airflow_client.client import ApiClient, ApiException, Configuration

SERVER = os.environ["BARAM_SERVER"]
RUN = ("sample", "first")
EMIT, EACH = (*RUN, "emit"), (*RUN, "each")
JANUARY = [datetime(2026, 1, day, 6, tzinfo=timezone.utc) for day in (1, 2)]

pytestmark = pytest.mark.usefixtures("sample")


class Airflow:
    """The methods of all the client's API classes, with a record of those that were used."""

    def __init__(self):
        self.methods = methods_for(log_in())
        self.unused = set(self.methods)

    def __getattr__(self, name):
        self.unused.discard(name)
        return self.methods[name]


def log_in():
    credentials = {"username": "admin", "password": os.environ["BARAM_PASSWORD"]}
    token = httpx.post(SERVER + "/auth/token", json=credentials).json()["access_token"]
    return ApiClient(Configuration(host=SERVER, access_token=token))


def methods_for(client):
    groups = [getattr(models, name) for name in dir(models) if name.endswith("Api")]
    variants = ("_with_http_info", "_without_preload_content")
    return {
        name: getattr(group(client), name)
        for group in groups
        for name in vars(group)
        if not name.startswith("_") and not name.endswith(variants)
    }


@pytest.fixture(scope="module")
def airflow():
    return Airflow()


@pytest.fixture(scope="module")
def orders(airflow):
    return airflow.get_assets(uri_pattern="orders").assets[0].id


def status_of(method, *arguments):
    with pytest.raises(ApiException) as refusal:
        method(*arguments)
    return refusal.value.status


def bulk(model, action, *entities):
    return model.from_dict({"actions": [{"action": action, "entities": list(entities)}]})


def eventually(has_happened):
    deadline = time.monotonic() + 100
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def run_to_its_end(airflow, dag_id, run_id):
    airflow.trigger_dag_run(dag_id, models.TriggerDAGRunPostBody(dag_run_id=run_id, logical_date=None))
    eventually(lambda: airflow.get_dag_run(dag_id, run_id).state == "success")


def test_installation(airflow):
    assert airflow.get_health().scheduler.status == "healthy"
    assert airflow.get_version().version.startswith("3.3")
    assert "core" in [section.name for section in airflow.get_config().sections]
    assert airflow.get_config_value("core", "executor").sections[0].options[0].key == "executor"
    assert airflow.get_jobs(job_type="SchedulerJob", is_alive=True).total_entries == 1
    assert airflow.get_plugins().plugins == []
    assert airflow.import_errors().import_errors == []
    assert airflow.get_providers().providers == []


def test_dags(airflow):
    assert [dag.dag_id for dag in airflow.get_dags(tags=["demo"]).dags] == ["sample"]
    assert airflow.get_dag("cron").timetable_summary == "0 6 * * *"
    assert airflow.get_dag_details("sample").description == "A sample"
    assert airflow.get_dag_tags().tags == ["demo"]
    assert [task.task_id for task in airflow.get_tasks("sample").tasks] == ["each", "emit"]
    assert airflow.get_task("sample", "emit").downstream_task_ids == ["each"]
    assert airflow.get_dag_versions("sample").dag_versions[0].id == airflow.get_dag_version("sample", 1).id
    assert "echo value" in airflow.get_dag_source("sample").content
    airflow.reparse_dag_file(airflow.get_dag("sample").file_token)
    assert airflow.patch_dag("sample", models.DAGPatchBody(is_paused=True), update_mask=["is_paused"]).is_paused
    assert not airflow.patch_dags(models.DAGPatchBody(is_paused=False), dag_id_pattern="samp").dags[0].is_paused
    assert airflow.get_dag_stats(dag_ids=["sample"]).dags[0].dag_id == "sample"
    assert airflow.list_dag_warnings(dag_id="cron").total_entries == 0
    assert status_of(airflow.favorite_dag, "sample") == status_of(airflow.unfavorite_dag, "sample") == 501
    airflow.delete_dag("every")
    assert status_of(airflow.get_dag, "every") == 404


def test_import_errors(airflow):
    error = airflow.get_import_errors().import_errors[0]
    assert airflow.get_import_error(error.import_error_id).filename.endswith("broken.yaml")


def test_reading_runs_and_tasks(airflow):
    assert airflow.get_dag_run(*RUN).conf == {"a": [1, None]}
    assert airflow.get_dag_runs("~", state=["success"], run_id_pattern="first").total_entries == 1
    assert airflow.get_list_dag_runs_batch("~", models.DAGRunsBatchBody(dag_ids=["sample"])).total_entries == 1
    assert airflow.get_upstream_asset_events(*RUN).asset_events == []
    waited = airflow.wait_dag_run_until_finished(*RUN, 0.1, result=["emit"])
    assert (json.loads(waited) if isinstance(waited, str) else waited)["results"] == {"emit": "value"}

    page = airflow.get_task_instances(*RUN, cursor="", limit=2)
    assert len(airflow.get_task_instances(*RUN, cursor=page.next_cursor, limit=2).task_instances) == 1
    batch = models.TaskInstancesBatchBody(dag_ids=["sample"], task_ids=["each"])
    assert airflow.get_task_instances_batch("~", "~", batch).total_entries == 2
    assert airflow.get_task_instance(*EMIT).state == "success"
    assert airflow.get_task_instance_tries(*EMIT).total_entries == 1
    assert airflow.get_task_instance_try_details(*EMIT, 1).try_number == 1
    assert airflow.get_task_instance_dependencies(*EMIT).dependencies == []
    assert airflow.get_mapped_task_instances(*EACH).total_entries == 2
    assert airflow.get_mapped_task_instance(*EACH, 1).map_index == 1
    assert airflow.get_mapped_task_instance_tries(*EACH, 1).total_entries == 1
    assert airflow.get_mapped_task_instance_try_details(*EACH, 1, 0).map_index == 0
    assert airflow.get_task_instance_dependencies_by_map_index(*EACH, 0).dependencies == []
    assert airflow.get_extra_links(*EMIT).extra_links == {}
    assert "value" in airflow.get_log(*EMIT, 1, accept="application/json").to_json()
    assert status_of(airflow.get_external_log_url, *EMIT, 1) == 400


def test_xcoms(airflow):
    key = ("sample", "emit", "first")
    assert airflow.create_xcom_entry(*key, models.XComCreateBody(key="k", value=[1])).value == [1]
    assert airflow.update_xcom_entry(*key, "k", models.XComUpdateBody(value={"a": 2})).value == {"a": 2}
    assert airflow.get_xcom_entry(*key, "return_value").to_dict()["value"] == "value"
    airflow.delete_xcom_entry(*key, "k")
    assert [entry.key for entry in airflow.get_xcom_entries(*EMIT).xcom_entries] == ["return_value"]


def test_state_stores(airflow, orders):
    airflow.set_task_state_store("job", *EMIT, models.TaskStateStoreBody(value=1))
    airflow.patch_task_state_store("job", *EMIT, models.TaskStateStorePatchBody(value=2))
    assert airflow.get_task_state_store("job", *EMIT).value == 2
    airflow.delete_task_state_store("job", *EMIT)
    airflow.clear_task_state_store(*EMIT)
    assert airflow.list_task_state_store(*EMIT).total_entries == 0

    airflow.set_asset_state_store("mark", orders, models.AssetStateStoreBody(value="b"))
    assert airflow.get_asset_state_store("mark", orders).last_updated_by.kind == "api"
    airflow.delete_asset_state_store("mark", orders)
    airflow.clear_asset_state_store(orders)
    assert airflow.list_asset_state_store(orders).total_entries == 0


def test_assets(airflow, orders):
    assert airflow.get_asset(orders).producing_tasks[0].task_id == "emit"
    assert airflow.get_asset_aliases().total_entries == 0
    assert status_of(airflow.get_asset_alias, 1) == 404
    assert airflow.get_asset_events(source_dag_id="sample").asset_events[0].source_task_id == "emit"
    assert airflow.get_asset_queued_events(orders).queued_events[0].dag_id == "consumer"
    assert airflow.get_dag_asset_queued_events("consumer").total_entries == 1
    assert airflow.get_dag_asset_queued_event("consumer", orders).asset_id == orders
    for drop in (
        lambda: airflow.delete_asset_queued_events(orders),
        lambda: airflow.delete_dag_asset_queued_events("consumer"),
        lambda: airflow.delete_dag_asset_queued_event("consumer", orders),
    ):
        drop()
        assert status_of(airflow.get_dag_asset_queued_event, "consumer", orders) == 404
        event = models.CreateAssetEventsBody(asset_id=orders, extra={"n": 1})
        assert airflow.create_asset_event(event).extra == {"n": 1, "from_rest_api": True}
    assert airflow.materialize_asset(orders).dag_id == "sample"


def test_approvals(airflow):
    task = ("review", "r", "checks.ask", -1)
    airflow.trigger_dag_run("review", models.TriggerDAGRunPostBody(dag_run_id="r", logical_date=None))
    eventually(lambda: airflow.get_hitl_details("review", "r").total_entries == 1)
    assert airflow.get_hitl_detail(*task).subject == "Go on?"
    answer = models.UpdateHITLDetailPayload(chosen_options=["Approve"])
    assert airflow.update_hitl_detail(*task, answer).responded_by.name == "admin"
    assert airflow.get_hitl_detail_try_detail(*task, 1).chosen_options == ["Approve"]
    eventually(lambda: airflow.get_dag_run("review", "r").state == "success")

    failed = models.PatchTaskInstanceBody(new_state="failed")
    assert airflow.patch_task_group_instances_dry_run("review", "r", "checks", failed).total_entries == 1
    assert airflow.patch_task_group_instances("review", "r", "checks", failed).task_instances[0].state == "failed"


def test_changing_tasks(airflow):
    run = ("sample", "tasks")
    run_to_its_end(airflow, *run)
    failed = models.PatchTaskInstanceBody(new_state="failed", note="Wrong")
    assert airflow.patch_task_instance_dry_run(*run, "emit", failed).total_entries == 1
    assert airflow.patch_task_instance_dry_run_by_map_index(*run, "each", 0, failed).total_entries == 1
    assert airflow.patch_task_instance_by_map_index(*run, "each", 0, failed).task_instances[0].note == "Wrong"
    assert airflow.patch_task_instance(*run, "emit", failed).task_instances[0].state == "failed"
    clear = models.ClearTaskInstancesBody(dag_run_id="tasks", dry_run=True)
    assert airflow.post_clear_task_instances("sample", clear).total_entries == 2
    marks = bulk(models.BulkBodyBulkTaskInstanceBody, "update", {"task_id": "emit", "new_state": "success"})
    assert airflow.bulk_task_instances(*run, marks).update.errors == []
    eventually(lambda: airflow.get_dag_run(*run).end_date)
    airflow.delete_task_instance(*run, "each", map_index=1)
    assert status_of(airflow.get_mapped_task_instance, *run, "each", 1) == 404


def test_changing_runs(airflow):
    run = ("sample", "runs")
    run_to_its_end(airflow, *run)
    assert airflow.patch_dag_run(*run, models.DAGRunPatchBody(note="Seen")).note == "Seen"
    # The client cannot read a clear's dry run, whichever server sends it: a task instance matches two of its models.
    assert airflow.clear_dag_run(*run, models.DAGRunClearBody(dry_run=False)).to_dict()["dag_run_id"] == "runs"
    many = models.BulkDAGRunClearBody(dag_runs=[models.BulkDAGRunBody(dag_run_id="runs")], dry_run=False)
    assert airflow.clear_dag_runs("sample", many).to_dict()["total_entries"] == 1
    eventually(lambda: airflow.get_dag_run(*run).state == "success")
    partition = models.ClearPartitionsBody(partition_key="a")
    assert airflow.clear_dag_run_partitions("sample", partition).dag_runs_cleared == 0
    notes = bulk(models.BulkBodyBulkDAGRunBody, "update", {"dag_run_id": "runs", "note": "Again"})
    assert airflow.bulk_dag_runs("sample", notes).update.errors == []
    airflow.delete_dag_run(*run)
    assert status_of(airflow.get_dag_run, *run) == 404


def test_backfills(airflow):
    body = models.BackfillPostBody(dag_id="cron", from_date=JANUARY[0], to_date=JANUARY[1])
    assert [day.logical_date for day in airflow.create_backfill_dry_run(body).backfills] == JANUARY
    number = airflow.create_backfill(body).id
    assert airflow.pause_backfill(number).is_paused
    assert not airflow.unpause_backfill(number).is_paused
    assert airflow.cancel_backfill(number).completed_at
    assert airflow.list_backfills("cron").backfills == [airflow.get_backfill(number)]


def test_variables(airflow):
    assert airflow.post_variable(models.VariableBody(key="a", value="1")).value == "1"
    assert airflow.patch_variable("a", models.VariableBody(key="a", value="2")).value == "2"
    more = bulk(models.BulkBodyVariableBody, "create", {"key": "b", "value": "3"})
    assert airflow.bulk_variables(more).create.success == ["b"]
    airflow.delete_variable("a")
    assert airflow.get_variables().variables == [airflow.get_variable("b")]


def test_pools(airflow):
    assert airflow.post_pool(models.PoolBody(name="a", slots=1)).open_slots == 1
    assert airflow.patch_pool("a", models.PoolPatchBody(pool="a", slots=2, include_deferred=True)).slots == 2
    more = bulk(models.BulkBodyPoolBody, "create", {"name": "b", "slots": 3})
    assert airflow.bulk_pools(more).create.success == ["b"]
    airflow.delete_pool("a")
    assert airflow.get_pools(pool_name_pattern="b").pools == [airflow.get_pool("b")]


def test_connections(airflow):
    fields = {"connection_id": "own", "conn_type": "http", "host": SERVER + "/healthz"}
    assert airflow.post_connection(models.ConnectionBody(**fields, password="hunter22")).password == "***"
    assert airflow.patch_connection("own", models.ConnectionBody(**fields, login="ana")).login == "ana"
    assert airflow.test_connection(models.ConnectionBody(**fields | {"connection_id": "unsaved"})).status
    token = airflow.enqueue_connection_test(models.ConnectionTestRequestBody(**fields)).token
    eventually(lambda: airflow.get_connection_test(token).state == "success")
    more = bulk(models.BulkBodyConnectionBody, "create", {"connection_id": "b", "conn_type": "generic"})
    assert airflow.bulk_connections(more).create.success == ["b"]
    airflow.delete_connection("own")
    assert airflow.get_connections().connections == [airflow.get_connection("b")]
    airflow.create_default_connections()
    assert airflow.get_connection("fs_default").conn_type == "fs"


def test_audit_log(airflow):
    entry = airflow.get_event_logs(dag_id="sample").event_logs[0]
    assert airflow.get_event_log(entry.event_log_id).owner == "admin"


def test_logging_in_and_out(airflow):
    """Both lead a browser to the web UI."""
    other = models.LoginApi(log_in())
    assert other.login_without_preload_content().status == 200
    assert other.logout_without_preload_content().status == 200
    assert status_of(models.DAGApi(other.api_client).get_dags) == 401
    airflow.unused -= {"login", "logout"}


def test_the_tests_above_left_no_operation_out(airflow):
    assert airflow.unused == set()
