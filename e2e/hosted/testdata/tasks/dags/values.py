"""Each task returns what it has been told, and the test compares."""

import dataclasses
import datetime as dt
import logging

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Connection, ObjectStoragePath, Variable, get_current_context, task, task_group
from airflow.sdk.log import mask_secret


@dataclasses.dataclass
class Order:
    number: int


with DAG("values", params={"folder": ""}):

    @task
    def make():
        return [1.0, 2**63, "é\0", {"b": 1, "a": None}, (1, 2), dt.timedelta(days=1), Order(7)]

    @task
    def read(values):
        return repr(values)

    @task
    def without_task_id(ti):
        return repr(ti.xcom_pull(key="return_value"))

    @task
    def named_conf(conf):
        return conf

    @task
    def variables():
        Variable.set("made_a", {"n": 1}, serialize_json=True)
        Variable.set("made_b", "x")
        Variable.set("made_c", "x")
        Variable.delete("made_c")
        Variable.delete("never_made")
        return [Variable.get("made_a", deserialize_json=True), Variable.get("made_c", "gone")]

    @task
    def secrets():
        connection = Connection.get("db")
        mask_secret("made-up-by-the-task")
        print("printed", connection.password, end="")
        logging.getLogger("mine").warning("logged %s and made-up-by-the-task", Variable.get("api_token"))
        print("extra", connection.extra_dejson["api_key"], connection.extra_dejson["region"])
        return [connection.host, connection.port, connection.login]

    @task
    def storage(params):
        path = ObjectStoragePath(f"file://{params['folder']}") / "report.txt"
        path.write_text("stored")
        return path

    @task
    def read_storage(path):
        return path.read_text()

    @task
    def database():
        from airflow.utils.session import create_session

        try:
            with create_session():
                return "opened"
        except RuntimeError as error:
            return str(error)

    @task
    def site(ti):
        """What the upload's cluster policy and plugin have done."""
        return [ti.task.owner, ti.task.render_template("{{ macros.team.shout('a') }}", get_current_context())]

    @task
    def link(ti):
        return ti.log_url

    made = make()
    read(made)
    made >> without_task_id()
    named_conf(conf="mine")
    read_storage(storage())
    variables(), secrets(), database(), site(), link()
    BashOperator(task_id="rendered", bash_command="echo {{ macros.team.shout(task.task_id) }} {{ var.value.api_token }} | cut -c-8")

with DAG("mapping"):

    @task
    def numbers():
        return (3, 4, 5, 6)  # Its stored form is an object with three keys.

    @task(map_index_template="n{{ number }}")
    def double(n):
        get_current_context()["number"] = n
        return 2 * n

    @task
    def total(values):
        return [len(values), list(values), values[-1], values[1:3], values[::-2]]

    @task.branch
    def choose(n):
        return "each.even" if n % 2 == 0 else "each.odd"

    @task
    def keep(n):
        return n

    @task
    def gather(values):
        return list(values)

    @task_group
    def each(n):
        kept = keep(n)
        choose(kept) >> [keep.override(task_id="even")(n), keep.override(task_id="odd")(n)]
        return kept

    total(double.expand(n=numbers()))
    gather(each.expand(n=[1, 2]))

with DAG("skipping"):
    task.branch(lambda: "taken", task_id="branch")() >> [task(lambda: 1, task_id=name)() for name in ("taken", "left")]
    last = task(lambda: 1, task_id="despite_its_rule", trigger_rule="all_done")()
    task.short_circuit(lambda: False, task_id="stop")() >> task(lambda: 1, task_id="next")() >> last
