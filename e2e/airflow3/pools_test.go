package airflow3_test

func testPools(c client) {
	c.call("POST /pools", `{"name": "api", "slots": -1}`).want(201).has(`{"open_slots": -1}`)
	c.call("PATCH /pools/api", `{"pool": "api", "slots": 3, "include_deferred": true}`).has(`{"open_slots": 3, "include_deferred": true}`)
	c.call("PATCH /pools/api", `{"pool": "web"}`).want(400, "another pool")
	c.get("/pools?pool_name_pattern=api%7Cdefault&order_by=-pool").has(`{"pools.*.name": ["default_pool", "api"]}`)
	c.call("DELETE /pools/default_pool", "").want(400)
}
