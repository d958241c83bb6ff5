//go:build airflow3

package triggers_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const watchingFile = `
import asyncio, os
from airflow.providers.standard.triggers.file import FileDeleteTrigger
from airflow.sdk import DAG, Asset, AssetWatcher, task
from mailbox_trigger import Mailbox, NOTES

mailbox = [AssetWatcher("mailbox", Mailbox("password-in-the-file"))]
orders, copies = Asset("orders", watchers=mailbox), Asset("copies", watchers=mailbox)
dropped = Asset("dropped", watchers=[AssetWatcher("drop", FileDeleteTrigger(filepath=f"{NOTES}/drop", poke_interval=0.1))])

for asset in (orders, copies, dropped):
    with DAG(asset.name, schedule=asset):
        @task
        def read(triggering_asset_events):
            return [event.extra for events in triggering_asset_events.values() for event in events]
        read()
`

const mailboxTrigger = `
import asyncio, os
from airflow.triggers.base import BaseEventTrigger, TriggerEvent
from scripted import NOTES, note

class Mailbox(BaseEventTrigger):
    def __init__(self, password):
        super().__init__()
        self.password = password

    def serialize(self):
        return "mailbox_trigger.Mailbox", {"password": self.password}

    async def run(self):
        note("mailbox.starts", os.getpid())
        while True:
            for letter in NOTES.glob("*.letter"):
                if letter.stem == "poison":
                    letter.unlink()
                    raise ValueError("the letter cannot be read")
                yield TriggerEvent({"letter": letter.stem})
                letter.unlink()
            try:
                await asyncio.sleep(0.05)
            except asyncio.CancelledError:
                yield TriggerEvent({"error": "was stopped"})
                return
`

func TestAirflow3AssetWatchers(t *testing.T) {
	t.Parallel()
	s := airflow3(t).prepare(t, harness.Options{}, t.TempDir())
	s.Start()
	files := map[string]string{"dags/watching.py": watchingFile, "plugins/mailbox_trigger.py": mailboxTrigger}
	for _, name := range []string{"plugins/scripted.py", "plugins/either.py"} {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		s.check(err)
		files[name] = string(content)
	}
	if reply := s.TryUpload("paused=false", files); reply.Status != http.StatusOK {
		t.Fatal(reply.Body)
	}
	// delivered waits for a DAG's run with the given number, and returns what its task has read.
	delivered := func(dagID string, number int) string {
		var runs []harness.Object
		harness.Eventually(t, "a run of "+dagID, func() bool {
			runs = s.Get("/dags/" + dagID + "/dagRuns?order_by=id").List("dag_runs")
			return len(runs) >= number
		})
		run := s.Run(dagID, runs[number-1].String("dag_run_id"))
		run.Expect("success")
		return fmt.Sprint(run.Result("read"))
	}

	// One trigger serves both of its assets.
	s.touch("first.letter")
	s.holds(delivered("orders", 1), "from_trigger:true", "letter:first")
	s.holds(delivered("copies", 1), "letter:first")
	s.hasNoted("mailbox.starts", fmt.Sprint(s.awaitStart("mailbox", 1)))

	// A provider's trigger that ends after each event is started again.
	for number := 1; number <= 2; number++ {
		s.touch("drop")
		s.holds(delivered("dropped", number), "payload:true")
	}

	s.touch("poison.letter")
	s.AwaitOutput("the letter cannot be read")
	s.awaitStart("mailbox", 2)
	s.Stop()
	s.Start()
	s.touch("second.letter")
	s.holds(delivered("orders", 2), "letter:second")
	s.lacks(s.Get("/datasets/events").Body, "was stopped")
	s.lacks(s.Get("/dags/orders/details").Body, "password-in-the-file")
	assets, err := s.TryAtRoot(http.MethodGet, "/api/v2/assets?name_pattern=orders", nil)
	s.check(err)
	s.holds(assets.Body, `"name":"mailbox"`)

	pid := s.awaitStart("mailbox", 3)
	for _, dagID := range []string{"orders", "copies", "dropped"} {
		s.Must(http.MethodPatch, "/dags/"+dagID, harness.Object{"is_paused": true})
	}
	harness.Eventually(t, "the watchers of paused DAGs to end", func() bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) })
}
