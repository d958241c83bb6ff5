package airflow3_test

func testVariables(c client) {
	c.call("POST /variables", `{"key": "dw", "value": {"host": "é", "password": "hunter2"}}`).
		want(201).has(`{"value": "{\"host\": \"\\u00e9\", \"password\": \"***\"}"}`)
	if got, want := c.server.Get("/variables/dw").String("value"), "{\n  \"host\": \"\\u00e9\",\n  \"password\": \"hunter2\"\n}"; got != want {
		c.t.Errorf("the stored value is %q, want %q", got, want)
	}
	c.call("POST /variables", `{"key": "dw", "value": ""}`).want(409)
	c.call("POST /variables", `{"key": "nothing", "value": null}`).want(201).has(`{"value": "null"}`)
	// A value that was read here and is sent back would lose its secret.
	c.call("PATCH /variables/dw", `{"key": "dw", "value": `+c.get("/variables/dw").at("value")+`}`).want(400, "***")
	c.call("PATCH /variables/dw", `{"key": "other", "value": 1}`).want(400, "key cannot be changed")
	c.get("/variables?variable_key_pattern=DW").has(`{"variables.*.key": ["dw"]}`)
}
