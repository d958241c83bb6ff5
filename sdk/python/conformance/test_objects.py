"""The objects that a DAG file builds have Airflow 2.11's names and signatures."""

import functools
import inspect

import pytest
from airflow import DAG
from airflow.models import BaseOperator, DagBag
from surface import Subject, compare, describe

from baram_sdk import server

OPERATOR = Subject("airflow.models.BaseOperator", "it = BaseOperator(task_id='t')")

SERIALIZES = "it only turns the object into what Airflow stores, or back"
SHOWS = "only Airflow's UI reads it"
SCHEDULES = "only Airflow's scheduler calls it, and a file that does gets an AttributeError that names it"
ACCEPTS_MORE = "it takes more than Airflow, for providers and stored versions"


@pytest.fixture(autouse=True)
def no_stand_in(monkeypatch):
    monkeypatch.setattr(server, "stand_in", None)


def calls(make, names):
    """Returns, by name, a function that calls that method."""
    return {name: functools.partial(lambda name: getattr(make(), name)(), name) for name in names.split()}


def test_dag(airflow2):
    compare(
        airflow2,
        Subject("airflow.DAG", "it = DAG('d', schedule=None)"),
        refused=calls(
            lambda: DAG("d"),
            """bulk_sync_to_db bulk_write_to_db clear clear_dags cli create_dagrun deactivate_stale_dags
            deactivate_unknown_dags execute_callback fetch_callback handle_callback partial_subset pickle pickle_info
            run set_dag_runs_state set_task_group_state set_task_instance_state sub_dag sync_to_db""",
        ),
        harmless={
            "None leaves it to the setting, whose value the attribute reads as": """
                (catchup) (max_active_runs) (max_active_tasks)""",
            "it takes fail_fast for fail_stop, and refuses Airflow 3's other arguments with their remedy": "(**)",
            SERIALIZES: "get_serialized_fields pickle_id last_loaded",
            SHOWS: "get_default_view iter_invalid_owner_links",
            "the upload checks each task's executor against those of the server": "validate_executor_field",
            "the upload reads the file that doc_md names": "get_doc_md",
        },
    )


def test_the_dag_decorator_takes_the_arguments_of_dag(airflow2):
    from airflow.decorators import dag

    theirs = airflow2.call(describe, "airflow.decorators.dag", "")[""]
    assert list(theirs) == [name for name in inspect.signature(DAG).parameters if name != "others"]
    built = dag("d", "text", None, tags=["a"])(lambda: None)()
    assert (built.dag_id, built.description, built.tags) == ("d", "text", ["a"])


def test_base_operator(airflow2):
    compare(
        airflow2,
        OPERATOR,
        refused=calls(lambda: BaseOperator(task_id="t"), "clear run expand_mapped_task get_mapped_ti_count"),
        harmless={
            SERIALIZES: "get_serialized_fields serialize_for_task_group",
            SHOWS: "HIDE_ATTRS_FROM_UI global_operator_extra_link_dict",
            SCHEDULES: "expand_start_from_trigger expand_start_trigger_args get_parse_time_mapped_ti_count",
            ACCEPTS_MORE: "get_flat_relative_ids(upstream) xcom_pull(**)",
        },
    )


def test_mapped_operator(airflow2):
    setup = """
from airflow.operators.bash import BashOperator
it = BashOperator.partial(task_id="t").expand(bash_command=["true"])"""
    compare(
        airflow2,
        Subject("airflow.models.mappedoperator.MappedOperator", setup),
        base=OPERATOR,
        harmless={"only expand() makes one": "(?*)", SCHEDULES: "deps_for"},
    )


def test_partial_takes_what_airflows_does(airflow2):
    def names():
        import inspect

        from airflow.models.baseoperator import partial

        return list(inspect.signature(partial).parameters)[1:-1]

    defaults = {name: parameter.default for name, parameter in inspect.signature(BaseOperator).parameters.items()}
    given = {name: defaults[name] for name in airflow2.call(names)} | {"task_id": "t"}
    assert BaseOperator.partial(**given).expand(params=[{}]).unmap({}) == BaseOperator(task_id="t")


def test_task_group(airflow2):
    compare(
        airflow2,
        Subject("airflow.utils.task_group.TaskGroup", "from airflow import DAG\nit = TaskGroup('g', dag=DAG('d'))"),
        harmless={
            "it is rejected at an upload": "(group_display_name)",
            "it raises an error in Airflow too": "as_setup as_teardown log",
            SERIALIZES: "serialize_for_task_group",
            SHOWS: "upstream_join_id downstream_join_id",
            "it is Airflow's own record for finding duplicates": "used_group_ids",
        },
    )


def test_xcom_arg(airflow2):
    compare(
        airflow2,
        Subject(
            "airflow.models.xcom_arg.PlainXComArg",
            "from airflow.models import BaseOperator\nit = BaseOperator(task_id='t').output",
        ),
        harmless={SCHEDULES: "get_task_map_length resolve(include_xcom) resolve(session)"},
    )


def test_params(airflow2):
    compare(airflow2, Subject("airflow.models.Param", "it = Param()"), harmless={SERIALIZES: "CLASS_IDENTIFIER"})
    compare(airflow2, Subject("airflow.models.param.ParamsDict", "it = ParamsDict()"))


def test_label(airflow2):
    compare(
        airflow2,
        Subject("airflow.utils.edgemodifier.EdgeModifier", "it = EdgeModifier()"),
        harmless={
            "it raises an error in Airflow too": "as_setup as_teardown",
            "it is only ever given by position": "set_?*stream(other) set_?*stream(task_or_task_list)",
        },
    )


def test_task_decorators(airflow2):
    def forms():
        from airflow.decorators import task

        names = """python bash sensor branch short_circuit virtualenv external_python branch_virtualenv
            branch_external_python"""
        made = {name: getattr(task, name)()(lambda: None) for name in names.split()}
        return {name: one.operator_class.custom_operator_name for name, one in made.items()}

    ours, theirs = airflow2.both(forms)
    assert ours == theirs
    compare(
        airflow2,
        Subject("airflow.decorators.python_task", "it = python_task(lambda: None)"),
        harmless={"it only words Airflow's errors": "decorator_name"},
    )
    compare(
        airflow2,
        Subject("airflow.decorators.task_group", "it = task_group(lambda: None)"),
        harmless={"Airflow itself never reads it": "tg_class"},
    )
    for name in ("setup", "teardown", "base.task_decorator_factory"):
        compare(airflow2, Subject(f"airflow.decorators.{name}"))


def test_dag_bag(airflow2):
    compare(
        airflow2,
        Subject("airflow.models.DagBag", "it = DagBag('/dev/null', include_examples=False)"),
        refused=calls(lambda: DagBag("/dev/null"), "collect_dags_from_db sync_to_db"),
        harmless={
            "it is Airflow's own record of its settings and its database": """
                dagbag_import_error_traceback_depth dagbag_import_error_tracebacks dags_hash dags_last_fetched
                has_logged load_op_links read_dags_from_db store_serialized_dags""",
        },
    )
