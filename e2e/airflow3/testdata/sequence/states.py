from airflow.sdk import DAG, NEVER_EXPIRE, Asset, task

ledger = Asset("states_ledger")

with DAG("states_keep"):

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

    @task
    def first():
        pass

    @task
    def second():
        pass

    first() >> second()
