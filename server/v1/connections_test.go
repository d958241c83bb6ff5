package v1

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server/vault"
)

func openVault(t *testing.T, store *models.Store) *vault.Vault {
	t.Helper()
	keys, err := vault.NewKeyring(make([]byte, 32))
	if err != nil {
		t.Fatal(err)
	}
	vault, err := vault.Open(t.Context(), store, keys)
	if err != nil {
		t.Fatal(err)
	}
	return vault
}

func TestConnections(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		const body = `{"connection_id": "dw", "conn_type": "postgres", "host": "db", "port": 5432, "login": "ana", "password": "hunter2",
			"extra": "{\"z\": 1.0, \"auth\": [{\"token\": \"t-1\"}]}"}`
		for _, r := range []reply{h.post("/connections", body), h.get("/connections/dw")} {
			r.want(200).has("port", "5432", "schema", "null", "password", "absent", "extra", `{"z": 1.0, "auth": [{"token": "***"}]}`)
		}
		h.post("/connections", body).want(409, `"dw" already exists`)

		// The extra goes back as it was shown, with one change.
		h.patch("/connections/dw", `{"login": null, "extra": "{\"z\": 2.0, \"auth\": [{\"token\": \"***\"}]}"}`).want(200).has("login", "null")
		h.patch("/connections/dw?update_mask=host", `{"connection_id": "dw", "host": "db2", "port": 1}`).want(200)
		want := protocol.Connection{ID: "dw", Type: "postgres", Host: "db2", Port: 5432, Password: "hunter2", Extra: `{"auth":[{"token":"t-1"}],"z":2.0}`}
		if got, err := h.cfg.Vault.Connection(t.Context(), "dw"); err != nil || got != want {
			t.Errorf("a task would get %+v, %v", got, err)
		}

		h.post("/connections", `{"connection_id": "api", "conn_type": "http"}`).want(200).has("extra", "null")
		h.get("/connections").want(200).has("connections.*.connection_id", "dw api", "connections.0.extra", "absent")
		h.get("/connections?order_by=-port&offset=1&limit=1").want(200).has("connections.*.connection_id", "api", "total_entries", "2")
		h.get("/connections?offset=9").want(200).has("connections", "[]")

		h.delete("/connections/dw").want(204)
		for _, r := range []reply{h.get("/connections/dw"), h.patch("/connections/dw", `{}`), h.delete("/connections/dw")} {
			r.want(404, `connection "dw" does not exist`)
		}
	})
}

func TestBadConnectionsAreRefused(t *testing.T) {
	eachServer(t, func(_ *testing.T, h *harness) {
		h.post("/connections", `{"connection_id": "a b", "conn_type": "http"}`).want(400, "letters, digits")
		h.post("/connections", `{"connection_id": "a"}`).want(400, "conn_type is missing")
		h.post("/connections", `{"connection_id": "a", "conn_type": "http", "port": 70000}`).want(400, "port 70000")
		h.post("/connections", `{"connection_id": "a", "conn_type": "http"}`).want(200)
		h.patch("/connections/a", `{"connection_id": "b"}`).want(400, "cannot be changed")
		h.patch("/connections/a", `{"conn_type": ""}`).want(400, "conn_type is missing")
		h.get("/connections?order_by=password").want(400, "cannot order by")
		h.get("/connections").want(200).has("connections.*.conn_type", "http")
	})
}

func TestVariables(t *testing.T) {
	eachServer(t, func(_ *testing.T, h *harness) {
		h.post("/variables", `{"key": "서울/a b", "value": "1", "description": "first"}`).want(200)
		h.post("/variables", `{"key": "서울/a b", "value": "x\ny"}`).want(200)
		h.post("/variables", `{"key": "empty", "value": ""}`).want(200)
		const path = "/variables/%EC%84%9C%EC%9A%B8%2Fa%20b"
		h.get(path).want(200).has("value", "x\ny", "description", "null")
		h.patch(path+"?update_mask=description", `{"value": "no", "description": "d"}`).want(200).has("value", "x\ny", "description", "d")
		h.patch(path, `{"value": "2"}`).want(200).has("value", "2", "description", "d")
		h.get("/variables?order_by=key").want(200).has("variables.*.key", "empty 서울/a b", "variables.1.value", "2", "total_entries", "2")

		h.patch(path, `{"key": "other"}`).want(400, "cannot be changed")
		h.post("/variables", `{"key": "k"}`).want(400, "key and value")
		h.post("/variables", `{"key": "k\u0000", "value": ""}`).want(400, "NUL")
		h.post("/variables", `{"key": "`+strings.Repeat("k", 251)+`", "value": ""}`).want(400, "250")

		h.delete(path).want(204)
		for _, r := range []reply{h.get(path), h.patch(path, `{}`), h.delete(path)} {
			r.want(404, "does not exist")
		}
	})
}

func TestExportHasTheSecretsAndIsAudited(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.post("/connections", `{"connection_id": "dw", "conn_type": "postgres", "password": "hunter2", "extra": "{\"token\": \"t-1\"}"}`).want(200)
		h.post("/connections/export", "").want(200).has("connections.0.password", "hunter2", "connections.0.extra", `{"token": "t-1"}`)
		h.get("/eventLogs?event=api.export_connections").want(200).has("total_entries", "1")
	})
}
