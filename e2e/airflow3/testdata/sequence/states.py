from airflow.sdk import DAG, NEVER_EXPIRE, Asset, BaseOperator, BaseOperatorLink, task

ledger = Asset("states_ledger")


class Console(BaseOperatorLink):
    name = "Console"

    def get_link(self, operator, *, ti_key):
        return f"https://console.invalid/{ti_key.task_id}"


class Linked(BaseOperator):
    operator_extra_links = (Console(),)

    def execute(self, context):
        pass


with DAG("states_keep"):
    Linked(task_id="linked")

    @task(inlets=[ledger])
    def keep(task_state_store, asset_state_store):
        task_state_store.set("job", {"number": 7})
        task_state_store.set("lasting", [1], retention=NEVER_EXPIRE)
        asset_state_store[ledger].set("watermark", "b")

    @task
    def each(n):
        return n

    keep() >> each.expand(n=[1, 2])

with DAG("states_waiting"):
    Linked(task_id="linked")

    @task
    def first():
        pass

    @task
    def second():
        pass

    first() >> second()
