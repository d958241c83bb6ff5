"""Dataset events, a mapped task without results, and what a retried and a mapped instance know of themselves."""
import datetime as dt

from airflow import DAG, Dataset
from airflow.decorators import task, task_group
from airflow.models import DagRun
from airflow.utils.session import create_session

ORDERS = Dataset("s3://context-objects/orders", extra={"team": "sales"})

with DAG("context_objects", schedule=None, start_date=dt.datetime(2024, 1, 1)):

    @task(outlets=[ORDERS])
    def publish(outlet_events=None):
        outlet_events[ORDERS].extra = {"rows": 3}

    @task(retries=2, retry_delay=0, priority_weight=4, pool_slots=2, task_display_name="Second try")
    def retried(ti=None):
        if ti.try_number == 1:
            raise ValueError("once")
        return {
            "tries": [ti.try_number, ti.max_tries, ti.next_try_number, bool(ti.is_eligible_to_retry())],
            "shown": [repr(ti), repr(ti.state), list(ti.key), ti.task_display_name, ti.operator_name, ti.stats_tags],
            "place": [ti.pool, ti.pool_slots, ti.queue, ti.priority_weight, ti.executor, ti.run_as_user],
            "unset": [ti.end_date, ti.next_method, ti.test_mode, ti.is_premature, ti.previous_ti],
            "kinds": [type(value).__name__ for value in (ti.job_id, ti.pid, ti.hostname, ti.unixname)],
            "below": ti.are_dependents_done(),
        }

    @task(map_index_template="{{ task.op_kwargs.name }}")
    def silent(name):
        print(name)

    @task
    def collect(values, dag_run=None):
        named = [ti for ti in dag_run.get_task_instances(state="success") if ti.task_id == "silent"]
        return [repr(values), sorted([ti.map_index, ti.rendered_map_index] for ti in named)]

    @task
    def first(number):
        return number + 1

    @task
    def second(value, ti=None, expanded_ti_count=None):
        return [value, expanded_ti_count, repr(ti), list(ti.xcom_pull("pair.first", map_indexes=[ti.map_index]))]

    @task_group
    def pair(number):
        return second(first(number))

    publish()
    retried() >> collect(silent.expand(name=["a", "b"]))
    pair.expand(number=[10, 20])

with DAG("context_objects_consumer", schedule=[ORDERS], start_date=dt.datetime(2024, 1, 1)):

    @task(inlets=[ORDERS])
    def consume(dag_run=None, triggering_dataset_events=None, inlet_events=None, **context):
        (event,) = triggering_dataset_events[ORDERS.uri]
        source, past = event.source_dag_run, inlet_events[ORDERS]
        found = {
            "event": [event.uri, event.extra, event.dataset.extra, event.source_map_index, event.source_aliases],
            "source": [source.dag_id, source.run_id, str(source.data_interval_start), source.conf],
            "instance": [event.source_task_instance.task_id, event.source_task_instance.try_number],
            "created": [run.run_id == dag_run.run_id for run in event.created_dagruns],
            "keys": [list(triggering_dataset_events), triggering_dataset_events["other"], event.dataset == ORDERS],
            "past": [len(past), past[0].extra, past[-1].source_task_id, len(inlet_events), len(inlet_events[0])],
            "run": [dag_run.run_type, dag_run.external_trigger, dag_run.conf, dag_run.clear_number],
            "ticks": [context["prev_ds"] == None, context["next_ds"] == None],  # noqa: E711
        }
        event_id = event.id
        with create_session() as session:  # In Airflow, the objects above cannot load anything once this has closed.
            (stored,) = DagRun.find(dag_run.dag_id, dag_run.run_id, session=session)
            found["consumed"] = [consumed.id == event_id for consumed in stored.consumed_dataset_events]
        return found

    consume()
