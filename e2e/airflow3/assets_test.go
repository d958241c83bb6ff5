package airflow3_test

func testAssets(c client) {
	orders := c.get("/assets?name_pattern=orders&dag_ids=sales").has(`{"assets.*.extra": [{"password": "***"}],
		"assets.0.scheduled_dags.*.dag_id": ["report"], "assets.0.producing_tasks.*.task_id": ["extract"]}`).at("assets.0.id")
	events := c.get("/assets/events?order_by=-timestamp&asset_id=" + orders).has(`{"asset_events.*.source_run_id": ["dateless", "dated"]}`)
	c.get("/assets/" + orders).has(`{"last_asset_event.id": ` + events.at("asset_events.0.id") + `}`)
	c.get("/assets/events?timestamp_gt=" + events.List("asset_events")[1].String("timestamp")).has(`{"asset_events.*.source_run_id": ["dateless"]}`)
	c.get("/assets/999").want(404)
	c.call("POST /assets/"+c.get("/assets?uri_pattern=stock").at("assets.0.id")+"/materialize", "").want(404, "no DAG")
}

func testQueuedEvents(c client) {
	const queue = "/dags/stock/assets/queuedEvents"
	stock, prices := c.get("/assets?uri_pattern=stock").at("assets.0.id"), c.get("/assets?uri_pattern=prices").at("assets.0.id")
	announce := func(asset string) {
		c.call("POST /assets/events", `{"asset_id": `+asset+`}`).want(200).has(`{"asset_id": ` + asset + `}`)
	}
	for _, path := range []string{queue, "/assets/" + stock + "/queuedEvents", "/dags/stock/assets/" + stock + "/queuedEvents"} {
		announce(stock)
		c.get(path).want(200, `"asset_id":`+stock)
		c.call("DELETE "+path+"?before=2020-01-01T00:00:00Z", "").want(404)
		c.call("DELETE "+path, "").want(204)
		c.get(queue).has(`{"queued_events": []}`)
	}
	announce(stock)
	announce(prices)
	c.until("/dags/stock/dagRuns?run_type=asset_triggered", `{"total_entries": 1}`)
	run := c.get("/dags/stock/dagRuns").List("dag_runs")[0].String("dag_run_id")
	c.get("/dags/stock/dagRuns/" + run + "/upstreamAssetEvents").has(`{"asset_events.*.created_dagruns.*.triggering": [[false], [true]]}`)
}

func testAssetSearch(c client) {
	c.get("/assets?name_prefix_pattern=Gr%C3%B6%C3%9F").has(`{"assets.*.name": ["Größe"]}`)
	c.get("/assets?name_prefix_pattern=gr").has(`{"total_entries": 0}`)
	c.get("/assets?uri_prefix_pattern=shop%7Cx-shop&order_by=-uri").has(`{"assets.*.uri": ["x-shop://size", "shop://count/all"]}`)
	size := c.get("/assets?dag_ids=audit,billing").has(`{"assets.*.name": ["Größe"]}`).at("assets.0.id")
	c.call("POST /assets/events", `{"asset_id": `+size+`}`).want(200).has(`{"extra": {}}`)
	c.get("/assets/events?name_pattern=GR&name_prefix_pattern=Gr%C3%B6&source_dag_id=").has(`{"asset_events.*.asset_id": [` + size + `]}`)
	c.get("/assets/events?name_pattern=count").has(`{"total_entries": 2}`)
}

func testAliases(c client) {
	other := c.get("/assets/aliases?order_by=-name").has(`{"asset_aliases.*.name": ["other", "latest"]}`).at("asset_aliases.0.id")
	c.get("/assets/aliases?name_pattern=TEST&name_prefix_pattern=la").has(`{"asset_aliases.*.name": ["latest"]}`)
	c.get("/assets/aliases/" + other).has(`{"name": "other", "group": "asset"}`)
	confined := c.withToken("Viewer", "audit")
	confined.get("/assets/aliases").has(`{"asset_aliases.*.name": ["latest"]}`)
	confined.get("/assets/aliases/" + other).want(404)
}
