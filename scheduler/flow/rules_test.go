package flow

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/baram-dev/baram/models/record"
)

func TestTriggerRulesMatchAirflow(t *testing.T) {
	var file struct {
		Cases []struct {
			Name, Rule, Expected string
			Upstream             []record.State
		}
	}
	content, err := os.ReadFile("testdata/trigger_rules.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(content, &file); err != nil || len(file.Cases) != 660 {
		t.Fatal(len(file.Cases), err)
	}
	names := map[record.State]string{start: "run", wait: "wait", record.Skipped: "skipped", record.UpstreamFailed: "upstream_failed"}
	for _, c := range file.Cases {
		var up tally
		for _, state := range c.Upstream {
			up.add(state, false, 1)
		}
		if got := names[judge(c.Rule, up)]; got != c.Expected {
			t.Errorf("%s: got %s, want %s", c.Name, got, c.Expected)
		}
	}
}
