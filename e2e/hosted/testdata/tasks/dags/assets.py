from airflow.sdk import DAG, Asset, AssetAlias, task

orders = Asset(name="orders", uri="s3://lake/orders")
daily = AssetAlias("daily")

with DAG("producer"):

    @task(outlets=[orders, daily])
    def produce(outlet_events):
        outlet_events[orders].extra = {"rows": 3}
        outlet_events[daily].add(Asset("s3://lake/day"), extra={"day": 1})

    produce()

with DAG("consumer", schedule=[Asset.ref(name="orders")], is_paused_upon_creation=False):

    @task(inlets=[Asset.ref(name="orders"), daily])
    def consume(dag_run, inlet_events, triggering_asset_events):
        (event,) = dag_run.consumed_asset_events
        latest = inlet_events[orders][-1]
        return [
            [event.asset.name, event.extra, event.source_task_id],
            [latest.extra, latest.created_dagruns[0].dag_id],
            [[event.asset.uri, event.extra] for event in inlet_events[daily]],
            len(triggering_asset_events[orders]),
        ]

    consume()
