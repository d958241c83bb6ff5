"""A data team's tests of its DAGs. They know nothing of Baram: ../test_team.py runs them on it and on Airflow."""

import json
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pendulum
import pytest
from airflow import DAG
from airflow.decorators import task, task_group
from airflow.exceptions import AirflowDagCycleException, AirflowSkipException, ParamValidationError
from airflow.models import Connection, DagBag, TaskInstance, Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator, ShortCircuitOperator, get_current_context
from airflow.sensors.base import PokeReturnValue
from airflow.sensors.python import PythonSensor
from airflow.utils.dag_cycle_tester import check_cycle
from airflow.utils.state import DagRunState, State, TaskInstanceState
from airflow.utils.trigger_rule import TriggerRule
from airflow.utils.types import DagRunType

DAGS = Path(__file__).parent / "dags"
DAY = pendulum.datetime(2024, 3, 10, 6, tz="UTC")


@pytest.fixture(scope="session")
def dagbag():
    return DagBag(dag_folder=str(DAGS), include_examples=False)


@pytest.fixture
def sales(dagbag):
    return dagbag.get_dag("sales")


@pytest.fixture
def dag(request):
    with DAG(request.node.name, schedule="@daily", start_date=DAY.subtract(days=30)) as made:
        yield made


@pytest.fixture(autouse=True)
def warehouse(monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_WAREHOUSE", "generic://etl@warehouse.example.com/sales")


def states(run):
    return {
        ti.task_id + (f"[{ti.map_index}]" if ti.map_index >= 0 else ""): ti.state for ti in run.get_task_instances()
    }


def fail():
    raise ValueError("bad row")


def test_no_import_errors(dagbag):
    assert dagbag.import_errors == {}
    assert sorted(dagbag.dag_ids) == ["cleanup", "sales"] and dagbag.size() == 2


def test_files_load_quickly(dagbag):
    assert sum(stat.task_num for stat in dagbag.dagbag_stats) == 9
    assert all(stat.duration < timedelta(hours=1) for stat in dagbag.dagbag_stats)


def test_conventions(dagbag):
    for dag in dagbag.dags.values():
        assert dag.tags and dag.catchup is False and dag.max_active_runs <= 16
        assert dag.sla_miss_callback is None and not dag.is_subdag
        assert all(task.sla is None and task.pool == "default_pool" for task in dag.tasks)
        dag.validate()
        check_cycle(dag)
    assert dagbag.dags["cleanup"].doc_md == "Removes old files."
    assert dagbag.dags["sales"].default_args["email"] == ["finance@example.com"]


def test_broken_files_are_reported(tmp_path):
    head = "from airflow import DAG\nfrom airflow.operators.empty import EmptyOperator as E\n"
    (tmp_path / "a.py").write_text(head + "dag = DAG('twice', schedule=None)")
    (tmp_path / "b.py").write_text(head + "dag = DAG('twice', schedule=None)")
    (tmp_path / "loop.py").write_text(
        head + "with DAG('loop', schedule=None):\n a = E(task_id='a'); a >> E(task_id='b') >> a"
    )
    (tmp_path / "typo.py").write_text(head + "import no_such_module")
    errors = {Path(file).name: text for file, text in DagBag(tmp_path, include_examples=False).import_errors.items()}
    assert "Cycle detected" in errors.pop("loop.py") and "no_such_module" in errors.pop("typo.py")
    assert ["AirflowDagDuplicatedIdException" in text for text in errors.values()] == [True]


def test_one_file_at_a_time():
    bag = DagBag(dag_folder="/dev/null", include_examples=False)
    assert [dag.dag_id for dag in bag.process_file(str(DAGS / "cleanup.py"))] == ["cleanup"]


def test_a_cycle_is_found(dag):
    a, b = EmptyOperator(task_id="a"), EmptyOperator(task_id="b")
    a >> b >> a
    with pytest.raises(AirflowDagCycleException):
        check_cycle(dag)


def test_structure(sales):
    assert sales.get_task("choose").downstream_task_ids == {"publish.query", "quiet"}
    assert [task.task_id for task in sales.roots] == ["extract"] and sales.task_count == 8
    assert sales.get_task("done").trigger_rule == TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS
    assert sales.has_task_group("publish") and sales.get_task("publish.query").label == "query"


def test_order(sales):
    order = [task.task_id for task in sales.topological_sort()]
    assert order.index("extract") < order.index("convert") < order.index("choose") < order.index("done")


def test_schedule(sales):
    assert sales.schedule_interval == sales.timetable.summary == "0 6 * * *"
    runs = sales.iter_dagrun_infos_between(DAY, DAY.add(days=1))
    assert [info.logical_date for info in runs] == [DAY, DAY.add(days=1)]


def test_params_are_checked(sales):
    assert sales.params["threshold"] == 100
    with pytest.raises(ParamValidationError):
        sales.params.get_param("threshold").resolve(-1)
    with pytest.raises(ParamValidationError):
        sales.test(execution_date=DAY.add(days=5), run_conf={"threshold": "high"})


def test_a_template_file_is_rendered(sales):
    query = sales.get_task("publish.query")
    sql = query.render_template(query.sql, {"ds": "2024-03-10", "params": {"table": "refunds"}})
    assert sql == "SELECT * FROM refunds WHERE day = '2024-03-10'"


def test_template_fields_are_rendered():
    operator = BashOperator(task_id="a", bash_command="echo {{ ds }}", env={"RUN": "{{ run_id }}"})
    operator.render_template_fields({"ds": "2024-03-10", "run_id": "one"})
    assert (operator.bash_command, operator.env) == ("echo 2024-03-10", {"RUN": "one"})


def test_a_function_by_itself(sales):
    assert sales.get_task("total").python_callable([1, 2]) == {"sum": 3, "count": 2}
    assert task(lambda x: x + 1).function(1) == 2


def test_execute_with_an_empty_context():
    assert BashOperator(task_id="a", bash_command="echo hello").execute({}) == "hello"
    assert PythonOperator(task_id="b", python_callable=lambda x: x * 2, op_args=[4]).execute({}) == 8


def test_execute_with_no_context(dagbag):
    from shop import QueryOperator

    with mock.patch("airflow.hooks.base.BaseHook.get_connection", return_value=Connection(host="local")):
        assert QueryOperator(task_id="a", sql="SELECT 1").execute(None) == "local: SELECT 1"
    with pytest.raises(AirflowSkipException):
        QueryOperator(task_id="a", sql="").execute(None)


def test_execute_with_a_mock_instance(dagbag):
    from shop import CountOperator

    ti = mock.MagicMock(spec=TaskInstance)
    ti.xcom_pull.return_value = [1, 2, 3]
    CountOperator(task_id="count").execute({"ti": ti})
    ti.xcom_push.assert_called_once_with(key="count", value=3)


def test_a_sensor_pokes():
    for day, is_done in (("2024-03-10", True), ("2024-03-11", False)):
        sensor = PythonSensor(task_id="wait", python_callable=lambda ds: ds == "2024-03-10")
        assert bool(sensor.poke({"ds": day})) is is_done


def test_a_big_day_is_published(sales):
    with mock.patch("shop.fetch_orders", return_value=[70, 80]) as fetch:
        run = sales.test(execution_date=DAY)
    fetch.assert_called_once_with("2024-03-10")
    assert run.state == DagRunState.SUCCESS and run.run_id == "manual__2024-03-10T06:00:00+00:00"
    assert {name for name, state in states(run).items() if state != State.SUCCESS} == {"quiet"}
    ti = run.get_task_instance("done")
    assert list(ti.xcom_pull(task_ids="convert")) == [70, 80] and ti.xcom_pull("total", key="count") == 2
    assert ti.xcom_pull("publish.query") == "warehouse.example.com: SELECT * FROM orders WHERE day = '2024-03-10'"
    assert ti.xcom_pull("publish.announce") == "20240310 sales"


def test_conf_raises_the_threshold(sales):
    with mock.patch("shop.fetch_orders", return_value=[70, 80]), mock.patch.object(Variable, "get", return_value="2"):
        run = sales.test(execution_date=DAY.add(days=1), run_conf={"threshold": 500})
    assert run.get_task_instance("total").xcom_pull("total", key="sum") == 300
    skipped = run.get_task_instances(state=[TaskInstanceState.SKIPPED])
    assert sorted(ti.task_id for ti in skipped) == ["publish.announce", "publish.query"]


def test_a_day_without_orders(sales):
    with mock.patch("shop.fetch_orders", return_value=[]):
        run = sales.test(execution_date=DAY.add(days=2))
    assert run.state == "success" and states(run)["convert"] == states(run)["done"] == "skipped"


def test_the_shop_is_down(sales):
    run = sales.test(execution_date=DAY.add(days=3))
    assert run.state == "failed" and states(run)["extract"] == "failed"
    assert states(run)["convert"] == states(run)["done"] == "upstream_failed"


def test_callbacks_and_retries(dag):
    heard = []

    def note(event):
        return lambda context: heard.append((event, context["ti"].try_number, str(context.get("exception"))))

    dag.on_failure_callback = lambda context: heard.append(context["reason"])
    callbacks = {"on_retry_callback": note("retry"), "on_failure_callback": note("failure")}
    PythonOperator(task_id="load", python_callable=fail, retries=1, retry_delay=timedelta(0), **callbacks)
    assert dag.test(execution_date=DAY).get_task_instance("load").try_number == 2
    assert heard == [("retry", 1, "bad row"), ("failure", 2, "bad row"), "task_failure"]


def test_trigger_rules(dag):
    parents = [PythonOperator(task_id="bad", python_callable=fail), BashOperator(task_id="good", bash_command="true")]
    for rule in ("all_success", "all_done", "all_failed", "one_failed", "one_success", "one_done", "none_skipped"):
        parents >> EmptyOperator(task_id=rule, trigger_rule=rule)
    others = {name: state for name, state in states(dag.test(execution_date=DAY)).items() if state != "success"}
    assert others == {"bad": "failed", "all_success": "upstream_failed", "all_failed": "skipped"}


def test_a_teardown_follows_a_short_circuit(dag):
    create, drop = EmptyOperator(task_id="create"), EmptyOperator(task_id="drop")
    check = ShortCircuitOperator(task_id="check", python_callable=lambda: False)
    create >> check >> EmptyOperator(task_id="work", trigger_rule="all_done") >> drop.as_teardown(setups=create)
    run = dag.test(execution_date=DAY)
    assert states(run) == {"create": "success", "check": "success", "work": "skipped", "drop": "success"}


def test_a_mapped_group(dag):
    @task
    def check(number):
        if number == 2:
            raise AirflowSkipException
        return number

    @task
    def double(number):
        return number * 2

    @task_group
    def each(number):
        return double(check(number))

    task(task_id="add", trigger_rule="none_failed")(lambda numbers: sum(numbers))(each.expand(number=[1, 2, 3]))
    run = dag.test(execution_date=DAY)
    assert [name for name, state in sorted(states(run).items()) if state == "skipped"] == [
        "each.check[1]",
        "each.double[1]",
    ]
    assert run.get_task_instance("add").xcom_pull("add") == 8


def test_a_rescheduled_sensor(dag):
    answers = iter([False, PokeReturnValue(True, "ready")])
    PythonSensor(task_id="wait", python_callable=lambda: next(answers), mode="reschedule", poke_interval=0.01)
    ti = dag.test(execution_date=DAY).get_task_instance("wait")
    assert (ti.state, ti.try_number, ti.xcom_pull("wait")) == ("success", 1, "ready")


def test_variables_from_a_file_and_marked_tasks(dag, tmp_path):
    seen = []
    (tmp_path / "variables.json").write_text(json.dumps({"region": "north"}))

    @task
    def read():
        seen.extend([Variable.get("region"), get_current_context()["data_interval_start"]])

    PythonOperator(task_id="wait_for_upstream", python_callable=fail) >> read()
    dag.test(execution_date=DAY, variable_file_path=str(tmp_path / "variables.json"), mark_success_pattern="wait_.*")
    assert seen == ["north", pendulum.datetime(2024, 3, 9, tz="UTC")]


def test_a_stored_variable():
    Variable.set("limits", {"rows": 5}, serialize_json=True)
    assert Variable.get("limits", deserialize_json=True) == {"rows": 5}
    Variable.delete("limits")
    assert Variable.get("limits", default_var=None) is None


def create_run(dag):
    interval = (DAY, DAY.add(days=1))
    return dag.create_dagrun(
        state=DagRunState.RUNNING, execution_date=DAY, data_interval=interval, run_type=DagRunType.MANUAL
    )


def test_one_instance_runs(dag, dagbag):
    from shop import CountOperator

    EmptyOperator(task_id="extract")
    CountOperator(task_id="count")
    run = create_run(dag)
    run.get_task_instance("extract").xcom_push(key="return_value", value=["a", "b"])
    ti = run.get_task_instance(task_id="count")
    ti.task = dag.get_task("count")
    ti.run(ignore_ti_state=True)
    assert ti.state == TaskInstanceState.SUCCESS and ti.xcom_pull("count", key="count") == 2


def test_an_instance_renders_its_templates(dag):
    operator = BashOperator(task_id="a", bash_command="echo {{ data_interval_end | ds }} {{ macros.ds_add(ds, 7) }}")
    ti = TaskInstance(task=operator, run_id=create_run(dag).run_id)
    ti.render_templates()
    assert operator.bash_command == "echo 2024-03-11 2024-03-17"


def test_a_task_runs_for_a_date(dag):
    operator = PythonOperator(task_id="load", python_callable=fail)
    create_run(dag)
    with pytest.raises(ValueError, match="bad row"):
        operator.run(start_date=DAY, end_date=DAY, ignore_ti_state=True)
