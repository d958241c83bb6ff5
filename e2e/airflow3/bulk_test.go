package airflow3_test

import "strings"

func (c client) bulk(path string, actions ...string) reply {
	c.t.Helper()
	return c.call("PATCH "+path, `{"actions": [`+strings.Join(actions, ",")+`]}`)
}

func testBulkVariables(c client) {
	c.bulk("/variables",
		`{"action": "create", "entities": [{"key": "a", "value": "s3cret", "description": "z"}, {"key": "..", "value": 1},
			{"key": "b_token", "value": "s3cret", "description": "y"}, {"key": "c", "value": 1, "team_name": "web"}]}`,
		`{"action": "create", "entities": [{"key": "d", "value": 1}, {"key": "a", "value": 2}]}`,
		`{"action": "create", "action_on_existence": "overwrite", "entities": [{"key": "b_token", "value": "***"}]}`,
		`{"action": "update", "update_mask": ["description"], "entities": [{"key": "b_token", "value": "***", "description": "x"}]}`,
		`{"action": "update", "update_mask": ["valeu"], "entities": [{"key": "a", "value": 3}]}`,
	).has(`{"create.success": ["a", "b_token"], "create.errors.*.status_code": [400, 501, 409, 400],
		"update.success": ["b_token"], "update.errors.*.status_code": [400], "delete": null}`)
	if got := c.server.Get("/variables/b_token").String("value"); got != "s3cret" {
		c.t.Errorf("the value is %q after its mask was sent back", got)
	}
	c.get("/variables?order_by=team_name&order_by=description").has(`{"variables.*.key": ["b_token", "a"]}`)
	c.get("/variables?order_by=-is_encrypted&order_by=-description").has(`{"variables.*.description": ["z", "x"]}`)
	c.get("/variables?variable_key_prefix_pattern=b%7CA").has(`{"variables.*.key": ["b_token"]}`)
	c.bulk("/variables", `{"action": "delete", "entities": ["a", {"key": "b_token", "value": null}]}`).
		has(`{"delete.success": ["a", "b_token"], "delete.errors": []}`)

	// Each change has an entry, and no refusal has one.
	log := c.get("/eventLogs?event_prefix_pattern=api.variable").want(200, `\"entity\":\"b_token\"`).has(`{"event_logs.*.event": [
		"api.variable.create", "api.variable.create", "api.variable.edit", "api.variable.delete", "api.variable.delete"]}`)
	if strings.Contains(log.Body, "s3cret") {
		c.t.Errorf("the audit log has a secret: %s", log.Body)
	}
}

func testMalformedBulk(c client) {
	const valid = `{"action": "create", "entities": [{"key": "early", "value": 1}]}`
	for action, cause := range map[string]string{
		`{"action": "rename", "entities": []}`:                                 "actions.1.action",
		`{"action": "create", "entities": ["key"]}`:                            "must be an object",
		`{"action": "create", "entities": [{"key": "k"}]}`:                     "value",
		`{"action": "create", "entities": [{"key": "\u0000", "value": 1}]}`:    "NUL",
		`{"action": "create", "entities": [{"key": "k", "value": 1, "x": 1}]}`: "unknown",
		`{"action": "create", "entities": [], "update_mask": ["value"]}`:       "is for update",
		`{"action": "delete", "entities": ["\u0000"]}`:                         "NUL",
		`{"action": "delete", "entities": [null]}`:                             "null",
		`{"action": "delete", "entities": [[]]}`:                               "must be an object",
	} {
		c.bulk("/variables", valid, action).want(422, cause)
	}
	c.get("/variables/early").want(404)
}

func testBulkPools(c client) {
	c.bulk("/pools",
		`{"action": "create", "entities": [{"name": "etl", "slots": 1, "description": "Kept"}, {"name": "Eel", "slots": 1}]}`,
		`{"action": "create", "action_on_existence": "overwrite", "entities": [{"name": "etl", "slots": 2}]}`,
		`{"action": "update", "update_mask": ["include_deferred"], "entities": [{"name": "etl", "slots": 9, "include_deferred": true}]}`,
	).has(`{"create.success": ["etl", "Eel", "etl"], "update.success": ["etl"]}`)
	c.get("/pools?pool_name_prefix_pattern=e").
		has(`{"pools.*.slots": [2], "pools.*.description": ["Kept"], "pools.*.include_deferred": [true]}`)
	c.bulk("/pools", `{"action": "create", "entities": [{"name": "huge", "slots": 99999999999}]}`).want(422, "32 bits")
	c.bulk("/pools", `{"action": "delete", "entities": ["default_pool", "etl"]}`).
		has(`{"delete.success": ["etl"], "delete.errors.*.status_code": [400]}`)
	c.get("/eventLogs?event_pattern=_pool").
		has(`{"event_logs.*.event": ["api.post_pool", "api.post_pool", "api.patch_pool", "api.patch_pool", "api.delete_pool"]}`)
}
