"""Airflow's own client, unmodified and with its response checks on, calls every operation that it has."""

import os
from datetime import datetime, timezone

import pytest
from airflow_client.client import ApiClient, ApiException, Configuration, apis, models

ORDERS, REFUNDS = "store://bucket/orders", "store://bucket/refunds"
RUN = ("sample", "first")
EMIT, EACH = (*RUN, "emit"), (*RUN, "each")

pytestmark = pytest.mark.usefixtures("sample")


class Airflow:
    """The methods of all the client's API classes, with a record of those that were used."""

    def __init__(self):
        host = os.environ["BARAM_SERVER"] + "/api/v1"
        client = ApiClient(Configuration(host=host, username="admin", password=os.environ["BARAM_PASSWORD"]))
        groups = [group(client) for name, group in vars(apis).items() if name.endswith("Api")]
        endpoints = [(group, name.removesuffix("_endpoint")) for group in groups for name in vars(group)]
        self.methods = {name: getattr(group, name) for group, name in endpoints if name != "api_client"}
        self.unused = set(self.methods)

    def __getattr__(self, name):
        self.unused.discard(name)
        return self.methods[name]


@pytest.fixture(scope="module")
def airflow():
    return Airflow()


def status_of(method, *arguments):
    with pytest.raises(ApiException) as refusal:
        method(*arguments)
    return refusal.value.status


def test_monitoring(airflow):
    assert airflow.get_health().scheduler.status.value == "healthy"
    assert airflow.get_version().version.startswith("2.10")
    assert "core" in [section.name for section in airflow.get_config().sections]
    assert airflow.get_value("core", "executor").sections[0].options[0].value == "LocalExecutor"
    assert airflow.get_plugins().plugins == []
    assert airflow.get_providers()["providers"] == []


def test_dags(airflow):
    assert [dag.dag_id for dag in airflow.get_dags().dags] == ["consumer", "cron", "every", "review", "sample"]
    assert airflow.get_dag("cron").schedule_interval.value == "0 6 * * *"
    assert airflow.get_dag("every").schedule_interval.days == 3
    assert airflow.get_dag_details("consumer").dataset_expression == {"all": [ORDERS, REFUNDS]}
    # The client cannot read a model within DAGDetail, such as dag_run_timeout, whichever server sends it.
    assert airflow.get_dag_details("sample").description == "A sample"
    assert [task.task_id for task in airflow.get_tasks("sample").tasks] == ["each", "emit"]
    assert airflow.get_task("sample", "emit").downstream_task_ids == ["each"]
    token = airflow.get_dag("sample").file_token
    assert "echo value" in airflow.get_dag_source(token).content
    airflow.reparse_dag_file(token)
    assert airflow.patch_dag("sample", models.DAG(is_paused=True), update_mask=["is_paused"]).is_paused
    assert not airflow.patch_dags("samp", models.DAG(is_paused=False)).dags[0].is_paused
    assert airflow.get_dag_stats("sample").dags[0].dag_id == "sample"
    assert airflow.get_dag_warnings(dag_id="cron").total_entries == 0
    airflow.delete_dag("every")
    assert status_of(airflow.get_dag, "every") == 404


def test_import_errors(airflow):
    (error,) = airflow.get_import_errors().import_errors
    assert airflow.get_import_error(error.import_error_id).filename.endswith("broken.yaml")


def test_runs(airflow):
    date = datetime(2026, 1, 31, tzinfo=timezone.utc)
    run = ("cron", "by+hand")
    posted = airflow.post_dag_run("cron", models.DAGRun(dag_run_id=run[1], logical_date=date, conf={"age": 12}))
    assert (posted.state.value, posted.logical_date, posted.conf) == ("queued", date, {"age": 12})
    assert status_of(airflow.post_dag_run, "cron", models.DAGRun(dag_run_id=run[1])) == 409
    assert airflow.set_dag_run_note(*run, models.SetDagRunNote(note="why")).note == "why"
    assert airflow.update_dag_run_state(*run, models.UpdateDagRunState(state="failed")).state.value == "failed"
    assert airflow.get_dag_runs("~", state=["failed"], execution_date_gte=date).dag_runs[0].dag_run_id == run[1]
    assert airflow.get_dag_runs_batch(models.ListDagRunsForm(dag_ids=["sample"])).total_entries == 1
    assert airflow.clear_dag_run(*run, models.ClearDagRun(dry_run=False))["state"] == "queued"
    assert airflow.get_task_instances(*run).task_instances[0].task_id == "tick"
    airflow.delete_dag_run(*run)
    assert status_of(airflow.get_dag_run, *run) == 404


def test_task_instances(airflow):
    assert airflow.get_task_instance(*EMIT).state.value == "success"
    assert airflow.get_task_instances(*RUN, state=["success"]).total_entries == 3
    assert airflow.get_task_instances_batch(models.ListTaskInstanceForm(task_ids=["each"])).total_entries == 2
    assert airflow.get_task_instance_tries(*EMIT).total_entries == 1
    assert airflow.get_task_instance_try_details(*EMIT, 1).try_number == 1
    assert airflow.get_task_instance_dependencies(*EMIT).dependencies == []
    assert "value" in airflow.get_log(*EMIT, 1, full_content=True).content
    assert airflow.get_extra_links(*EMIT).to_dict() == {}
    assert airflow.get_xcom_entries(*EMIT).xcom_entries[0].key == "return_value"
    assert airflow.get_xcom_entry(*EMIT, "return_value").value == "value"
    assert airflow.set_task_instance_note(*EMIT, models.SetTaskInstanceNote(note="n")).note == "n"


def test_mapped_task_instances(airflow):
    assert airflow.get_mapped_task_instances(*EACH).total_entries == 2
    assert airflow.get_mapped_task_instance(*EACH, 1).map_index == 1
    assert airflow.get_mapped_task_instance_tries(*EACH, 1).total_entries == 1
    assert airflow.get_mapped_task_instance_try_details(*EACH, 1, 1).map_index == 1
    assert airflow.get_mapped_task_instance_dependencies(*EACH, 1).dependencies == []
    assert airflow.set_mapped_task_instance_note(*EACH, 1, models.SetTaskInstanceNote(note="n")).note == "n"


def test_marking_and_clearing(airflow):
    failed = models.UpdateTaskState("failed")
    mark = models.UpdateTaskInstance(dry_run=True, new_state=failed)
    assert airflow.patch_task_instance(*EMIT, mark).task_id == "emit"
    assert airflow.patch_mapped_task_instance(*EACH, 1, update_task_instance=mark).task_id == "each"
    relatives = {"include_upstream": False, "include_downstream": True, "include_future": False, "include_past": False}
    marks = models.UpdateTaskInstancesState(
        dry_run=True, task_id="emit", dag_run_id="first", new_state=failed, **relatives
    )
    assert len(airflow.post_set_task_instances_state("sample", marks).task_instances) == 3
    clear = models.ClearTaskInstances(dry_run=True, only_failed=False, task_ids=["emit"])
    assert airflow.post_clear_task_instances("sample", clear).task_instances[0].dag_run_id == "first"
    assert len(airflow.clear_dag_run(*RUN, models.ClearDagRun(dry_run=True))["task_instances"]) == 3


def test_datasets(airflow):
    def announce(uri):
        assert (
            airflow.create_dataset_event(models.CreateDatasetEvent(dataset_uri=uri, extra={"n": 1})).dataset_uri == uri
        )

    assert airflow.get_datasets().total_entries == 2
    assert airflow.get_dataset(ORDERS).producing_tasks[0].task_id == "emit"
    assert airflow.get_dag_dataset_queued_event("consumer", ORDERS).uri == ORDERS
    assert airflow.get_dag_dataset_queued_events("consumer").total_entries == 1
    assert airflow.get_dataset_queued_events(ORDERS).total_entries == 1
    airflow.delete_dag_dataset_queued_event("consumer", ORDERS)
    announce(ORDERS)
    airflow.delete_dag_dataset_queued_events("consumer")
    announce(ORDERS)
    airflow.delete_dataset_queued_events(ORDERS)
    announce(ORDERS)
    announce(REFUNDS)
    (run,) = airflow.get_dag_runs("consumer").dag_runs
    assert airflow.get_upstream_dataset_events("consumer", run.dag_run_id).total_entries >= 2
    assert airflow.get_dataset_events().total_entries == 5


def test_connections(airflow, tmp_path):
    connection = models.Connection(connection_id="db", conn_type="sqlite", host=str(tmp_path / "db"), password="pw")
    assert airflow.post_connection(connection).conn_type == "sqlite"
    assert isinstance(airflow.test_connection(connection).status, bool)
    changed = models.Connection(connection_id="db", conn_type="sqlite", port=5)
    assert airflow.patch_connection("db", changed, update_mask=["port"]).port == 5
    assert airflow.get_connections().connections[0].connection_id == "db"
    assert "password" not in airflow.get_connection("db")
    airflow.delete_connection("db")


def test_variables_and_pools(airflow):
    airflow.post_variables(models.Variable(key="k", value="1"))
    airflow.patch_variable("k", models.Variable(key="k", value="2"))
    assert (airflow.get_variables().total_entries, airflow.get_variable("k").value) == (1, "2")
    airflow.delete_variable("k")
    airflow.post_pool(models.Pool(name="p", slots=1))
    airflow.patch_pool("p", models.Pool(name="p", slots=2))
    assert (airflow.get_pools().total_entries, airflow.get_pool("p").open_slots) == (2, 2)
    airflow.delete_pool("p")


def test_users_and_roles(airflow):
    person = {"username": "ana", "last_name": "B", "email": "ana@example.com"}
    roles = [models.UserCollectionItemRoles(name="Viewer")]
    airflow.post_user(models.User(**person, first_name="A", password="a long password", roles=roles))
    airflow.patch_user("ana", models.User(**person, first_name="Ana"), update_mask=["first_name"])
    assert (airflow.get_users().total_entries, airflow.get_user("ana").first_name) == (2, "Ana")
    airflow.delete_user("ana")
    assert airflow.get_roles().total_entries == 5
    assert airflow.get_role("Viewer").actions[0].action.name in [
        action.name for action in airflow.get_permissions().actions
    ]
    role = models.Role(name="Viewer", actions=[])  # The roles are fixed.
    assert status_of(airflow.post_role, role) == 409
    assert status_of(airflow.patch_role, "Viewer", role) == status_of(airflow.delete_role, "Viewer") == 400


def test_audit_log(airflow):
    entry = airflow.get_event_logs(dag_id="sample").event_logs[0]
    assert airflow.get_event_log(entry.event_log_id).owner == "admin"


def test_the_tests_above_left_no_operation_out(airflow):
    assert airflow.unused == set()
