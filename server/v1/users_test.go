package v1

import (
	"fmt"
	"strings"
	"testing"

	"github.com/baram-dev/baram/cmd/baram/config"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestUsers(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.post("/users", `{"username": "Ana/K", "password": "비밀 :", "first_name": "Ana", "email": "ana@example.com",
			"roles": [{"name": "viewer"}, {"name": "Op"}, {"name": "Op"}]}`).
			want(200).has("roles.*.name", "Viewer Op", "last_login", "null", "password", "absent")
		h.basic("ana/k", "wrong").get("/auth/me").want(401)
		h.get("/users/Ana%2FK").has("failed_login_count", "1")
		h.basic("ana/k", "비밀 :").get("/auth/me").want(200).has("username", "Ana/K", "role", "Op", "expires_at", "null")
		h.basic("ana/k", "비밀 :").get("/auth/me").want(200)
		h.get("/users/Ana%2FK").has("login_count", "1", "failed_login_count", "0")
		h.basic("a\x00\xff", "x").get("/auth/me").want(401)

		h.post("/users", `{"username": "ANA/k", "password": "p"}`).want(409, "exists already")
		h.post("/users", `{"username": "bo", "password": "p", "email": "ana@example.com"}`).want(409, "email address")
		for body, reason := range map[string]string{
			`{"username": "bo"}`:                                                               "needs a username and a password",
			`{"username": "bo", "password": ""}`:                                               "1 to 1024 bytes",
			`{"username": "b:o", "password": "p"}`:                                             "colon",
			`{"username": "bo ", "password": "p"}`:                                             "no space at either end",
			`{"username": "bo", "password": "p", "roles": [{"name": "Worker"}]}`:               "Viewer, User, Op, Admin",
			`{"username": "bo", "password": "p", "email": "` + strings.Repeat("e", 251) + `"}`: "at most 250",
		} {
			h.post("/users", body).want(400, reason)
		}

		h.post("/users", `{"username": "bo", "password": "p", "email": ""}`).want(200).has("roles", "[]")
		h.basic("bo", "p").get("/auth/me").want(200).has("role", "null")
		h.basic("bo", "p").get("/tokens").want(403, "has no role")
		h.patch("/users/bo?update_mask=last_name", `{"last_name": "Lee", "first_name": "Bo", "password": "q"}`).
			want(200).has("last_name", "Lee", "first_name", "")
		h.patch("/users/bo?update_mask=email", `{"last_name": "Lee"}`).want(400, "update_mask")
		h.patch("/users/bo", `{"username": "admin"}`).want(409)
		h.patch("/users/bo", `{"username": "cy"}`).want(200).has("last_name", "Lee")
		h.basic("cy", "p").get("/auth/me").want(200)

		h.get("/users?order_by=-username&limit=2").has("users.*.username", "cy Ana/K", "total_entries", "3")
		h.get("/users?order_by=password_hash").want(400)
		h.delete("/users/cy").want(204)
		h.delete("/users/cy").want(404)
		h.delete("/users/admin").want(409, "last Admin")
		h.patch("/users/admin", `{"roles": []}`).want(409, "last Admin")
	})
}

func TestChangingOwnPassword(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		ana := h.asUser("ana", "Viewer")
		pipeline := ana.asToken("Viewer", "")
		const change = `{"current_password": "password of ana", "new_password": "better"}`
		pipeline.post("/auth/password", change).want(403)
		ana.post("/auth/password", `{"current_password": "guess", "new_password": "better"}`).want(403, "current_password")
		ana.post("/auth/password", change).want(204)
		ana.get("/auth/me").want(401, "log in again")
		h.login("ana", "password of ana").want(401)
		h.login("ana", "better").want(200)
		pipeline.get("/auth/me").want(200)
	})
}

func TestTokens(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		ana, bo := h.asUser("ana", "Op"), h.asUser("bo", "User")
		issued := ana.post("/tokens", `{"name": "deploy", "role": "Op", "dags": ["sales_*"], "expires_in": 3600}`).want(200).has("created_by", "ana")
		deploy, id := h.bearer(issued.at("token")), issued.at("token_id")
		deploy.get("/auth/me").has("username", "ana", "token_name", "deploy", "dags.*", "sales_*", "expires_at", issued.at("expires_at"))
		worker := ana.asToken("Worker", "")

		// Nobody hands out more than they have.
		bo.post("/tokens", `{"name": "x", "role": "Op"}`).want(403)
		bo.post("/tokens", `{"name": "x", "role": "Worker"}`).want(403)
		deploy.post("/tokens", `{"name": "x", "role": "User", "dags": ["sales*"]}`).want(403, "beyond")
		child := h.bearer(deploy.post("/tokens", `{"name": "child", "role": "User", "expires_in": 99999}`).want(200).
			has("dags.*", "sales_*", "expires_at", issued.at("expires_at")).at("token"))
		for body, reason := range map[string]string{
			`"role": "Root"`:                                 "choose among",
			`"role": "User", "dags": ["a,b"]`:                "can match no DAG",
			`"role": "User", "dags": ["[ab]"]`:               "can match no DAG",
			`"role": "Worker", "dags": ["a"]`:                "queues",
			`"role": "User", "expires_in": 9000000000000000`: "100 years",
		} {
			h.post("/tokens", fmt.Sprintf(`{"name": "x", %s}`, body)).want(400, reason)
		}

		h.get("/tokens?order_by=-name&limit=2").has("tokens.*.name", "deploy ci", "total_entries", "3", "tokens.0.token", "absent")
		deploy.get("/tokens?order_by=created_by").has("total_entries", "2")
		bo.get("/tokens").has("tokens", "[]")
		bo.delete("/tokens/" + id).want(404)
		child.delete("/tokens/" + id).want(404)

		h.patch("/users/ana", `{"roles": [{"name": "Viewer"}]}`).want(200)
		deploy.get("/auth/me").has("role", "Viewer")
		worker.get("/auth/me").want(401, "no longer an Op")

		ana.delete("/tokens/" + id).want(204)
		deploy.get("/auth/me").want(401, "revoked")
		child.get("/auth/me").want(401, "revoked")
	})
}

func TestRolesAreFixed(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	h.get("/roles").has("roles.*.name", "Admin Op User Viewer Worker")
	h.get("/roles?order_by=-role_id&offset=1&limit=2").has("roles.*.name", "Admin Op", "total_entries", "5")
	h.get("/roles?offset=9").has("roles", "[]")
	h.get("/roles?order_by=size").want(400)
	const trigger = `{"action":{"name":"can_create"},"resource":{"name":"DAG Runs"}}`
	h.get("/roles/User").want(200, trigger)
	if body := h.get("/roles/Viewer").want(200, "DAG Runs").body; strings.Contains(body, trigger) {
		t.Errorf("Viewer claims to trigger: %s", body)
	}
	h.get("/roles/Public").want(404)
	h.post("/roles", `{"name": "Auditor"}`).want(400, "fixed")
	h.post("/roles", `{"name": "Op"}`).want(409)
	h.patch("/roles/Op", `{"name": "Ops"}`).want(400, "fixed")
	h.delete("/roles/Op").want(400, "fixed")
	h.delete("/roles/Auditor").want(404)
	h.get("/permissions?limit=2").has("actions.*.name", "can_create can_read", "total_entries", "4")
}

func TestConfig(t *testing.T) {
	settings := config.NewServer()
	if err := settings.Load([]string{"BARAM_DATABASE=postgres://baram:hunter2@db/baram", "BARAM_PARALLELISM=7"}); err != nil {
		t.Fatal(err)
	}
	h := startServer(t, testdb.SQLite(t), func(cfg *server.Config) {
		for _, option := range settings.Options() {
			cfg.Settings = append(cfg.Settings, server.Setting(option))
		}
	})
	if text := h.get("/config").want(200, "\n[core]\n", "parallelism = 7\n", "database = < hidden >\n").body; strings.Contains(text, "hunter2") {
		t.Errorf("the password is in %s", text)
	}
	asJSON := h.with("Accept", server.MediaJSON)
	asJSON.get("/config?section=core").has("sections.*.name", "core")
	asJSON.get("/config/section/core/option/executor").has("sections.0.options", `[{"key":"executor","value":"LocalExecutor"}]`)
	asJSON.get("/config/section/database/option/sql_alchemy_conn").has("sections.0.options.0.value", "< hidden >")
	h.get("/config/section/core/option/parallelism").want(200, "[core]\nparallelism = 7\n")
	h.get("/config?section=nope").want(404)
	h.get("/config/section/core/option/nope").want(404)
	h.with("Accept", "image/png").get("/config").want(406)
}
