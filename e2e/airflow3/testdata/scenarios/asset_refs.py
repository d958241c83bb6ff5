"""Other teams know an asset only by its name or only by its URI. Its producer keeps a watermark with it."""

from airflow.sdk import DAG, Asset, task

CUSTOMERS = Asset(name="asset_refs_customers", uri="x-warehouse://crm/customers")

with DAG("asset_refs_producer"):

    @task(outlets=[CUSTOMERS])
    def say(outlet_events=None, asset_state_store=None):
        watermark = asset_state_store[CUSTOMERS].get("watermark", 0) + 10
        asset_state_store[CUSTOMERS].set("watermark", watermark)
        outlet_events[CUSTOMERS].extra = {"watermark": watermark}
        return watermark

    say()

BY_NAME = Asset.ref(name="asset_refs_customers")
with DAG("asset_refs_by_name", schedule=[BY_NAME]):

    @task(inlets=[BY_NAME])
    def say(inlet_events=None, asset_state_store=None):
        state, latest = asset_state_store[BY_NAME], inlet_events[BY_NAME][-1]
        state.set("reading", True)
        state.delete("reading")
        return [latest.asset.uri, latest.source_run_id, state.get("watermark"), state.get("reading", "done")]

    say()

BY_URI = Asset.ref(uri="x-warehouse://crm/customers")
with DAG("asset_refs_by_uri", schedule=[BY_URI]):

    @task(inlets=[BY_URI])
    def say(inlet_events=None, asset_state_store=None):
        events = inlet_events[BY_URI]
        return [len(events), [event.extra for event in events.ascending(False).limit(1)], asset_state_store[BY_URI].get("watermark")]

    say()
