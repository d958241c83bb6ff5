package v1

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"gorm.io/gorm"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/backup"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/retention"
	"github.com/baram-dev/baram/testkit/testdb"
)

func withCleaner(cfg *server.Config) {
	cfg.Cleaner = &retention.Cleaner{Store: cfg.Store, Scheduler: cfg.Scheduler, Logger: cfg.Logger}
}

func TestClean(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		old := models.Now().AddDate(-1, 0, 0)
		err := h.cfg.Store.Write(t.Context(), func(tx *gorm.DB) error {
			return tx.Create(&record.Delivery{ID: "d", State: record.DeliveryDelivered, FinishedAt: &old}).Error
		})
		if err != nil {
			t.Fatal(err)
		}
		clean := func(ahead time.Duration, more string) reply {
			return h.post("/db/clean", fmt.Sprintf(`{"clean_before_timestamp": %q%s}`, time.Now().Add(ahead).Format(time.RFC3339Nano), more))
		}
		clean(time.Hour, "").want(400, "in the future")
		clean(0, `, "tables": ["log"]`).want(400, "audit_log", "task_log")
		h.post("/db/clean", `{}`).want(400, "clean_before_timestamp")

		spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range spec.Components.Schemas["CleanTable"].Value.Enum {
			clean(0, fmt.Sprintf(`, "dry_run": true, "tables": [%q]`, table)).want(200).has("tables.*.table", table.(string))
		}
		h.get("/eventLogs").has("event_logs.*.event", "set_admin_password login")

		clean(time.Second, `, "tables": ["audit_log"]`).want(200).has("tables.*.table", "audit_log", "tables.*.deleted", "2")
		h.get("/eventLogs").has("event_logs.*.event", "api.clean_database")
		h.lastEntry().extra().has("body.tables.*", "audit_log")
		h.get("/webhookDeliveries").has("total_entries", "1")
		clean(-time.Hour, "").want(200)
		h.get("/webhookDeliveries").has("total_entries", "0")
	}, withCleaner)
}

func TestBackupRoute(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.post("/variables", `{"key": "region", "value": "seoul"}`).want(200)
		if h.cfg.Store.Dialect() != "sqlite" {
			h.post("/db/backup", "").want(409, "own tools")
			h.lastEntry().has("event", "api.variable.create")
			return
		}
		response := h.open("POST", apiRoot+"/db/backup", "")
		defer response.Body.Close()
		restored := testdb.Database{DataDir: t.TempDir()}
		if err := backup.Restore(t.Context(), response.Body, restored.DataDir); err != nil {
			t.Fatal(err)
		}
		h.lastEntry().has("event", "api.backup_database")
		startServer(t, restored.Open(t)).get("/variables/region").has("value", "seoul")
	})
}

func TestMetricsAndProfilesNeedCredentials(t *testing.T) {
	h := startServer(t, testdb.SQLite(t), func(cfg *server.Config) {
		cfg.Metrics = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "baram_leader 1") })
	})
	for path, statuses := range map[string]string{
		"/metrics": "401 403 403 200 200 200", "/debug/pprof/": "401 403 403 403 403 200", "/debug/pprof/heap": "401 403 403 403 403 200",
		"/debug/pprof/trace?seconds=0.01": "401 403 403 403 403 200", "/debug/pprof/cmdline": "401 403 403 403 403 404",
	} {
		callers := []*harness{h.anonymous(), h.asToken("Worker", ""), h.asToken("Admin", "sales"), h.asToken("Viewer", ""), h.asToken("Op", ""), h}
		got := conv.Each(callers, func(caller *harness) string { return fmt.Sprint(caller.send("GET", path, "").status) })
		if strings.Join(got, " ") != statuses {
			t.Errorf("%s: got %v, want %s", path, got, statuses)
		}
	}
	h.asToken("Op", "").send("GET", "/debug/pprof/profile", "").want(403)
}
