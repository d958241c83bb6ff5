package v1

import (
	"fmt"
	"testing"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestNothingGetsANameThatAPathCannotHold(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	h.deploy("sales", oneEmptyTask)
	xcoms := h.ends(h.start("sales", "a", 1), "success") + "/taskInstances/only/xcomEntries"
	h.post("/pools", `{"name": "etl", "slots": 1}`).want(200)
	h.post("/users", `{"username": "ana", "password": "p"}`).want(200)
	for _, name := range []string{".", ".."} {
		pool := fmt.Sprintf(`{"name": %q, "slots": 1}`, name)
		h.post("/pools", pool).want(400, "URL")
		h.patch("/pools/etl", pool).want(400, "URL")
		user := fmt.Sprintf(`{"username": %q, "password": "p"}`, name)
		h.post("/users", user).want(400, "URL")
		h.patch("/users/ana", user).want(400, "URL")
		h.post(xcoms, fmt.Sprintf(`{"key": %q, "value": 1}`, name)).want(400, "URL")
		h.post("/dags/sales/dagRuns", fmt.Sprintf(`{"dag_run_id": %q}`, name)).want(400)
	}
}

func TestWhatIsStoredUnderSuchANameCanBeChangedAndRenamed(t *testing.T) {
	store := testdb.SQLite(t)
	err := store.Write(t.Context(), func(tx *gorm.DB) error { return tx.Create(&record.Pool{ID: 2, Name: "..", Slots: 1}).Error })
	if err != nil {
		t.Fatal(err)
	}
	h := startServer(t, store)
	h.patch("/pools/%2E%2E", `{"name": "..", "slots": 2}`).want(200).has("slots", "2")
	h.patch("/pools/%2E%2E", `{"name": "etl", "slots": 2}`).want(200).has("name", "etl")

	if err := store.CreateUser(t.Context(), &models.User{Username: "."}); err != nil {
		t.Fatal(err)
	}
	h.patch("/users/%2E", `{"username": ".", "first_name": "Ana"}`).want(200).has("first_name", "Ana")
	h.patch("/users/%2E", `{"username": "ana"}`).want(200).has("username", "ana")
}
