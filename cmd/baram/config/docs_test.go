package config

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the tables of docs/settings.md")

const (
	page   = "../../../docs/settings.md"
	marker = "<!-- The rest of this page is written by: go test ./cmd/baram/config -update -->\n"
)

func TestSettingsPageIsCurrent(t *testing.T) {
	current, err := os.ReadFile(page)
	must(t, err)
	introduction, _, _ := strings.Cut(string(current), marker)
	wanted := introduction + marker + tables(&NewServer().Set) + tables(&NewWorker().Set)
	if *update {
		must(t, os.WriteFile(page, []byte(wanted), 0o600))
	} else if string(current) != wanted {
		t.Error("docs/settings.md is stale; run go test ./cmd/baram/config -update")
	}
}

func tables(set *Set) string {
	var out strings.Builder
	group := ""
	for _, s := range set.settings {
		if s.group != group {
			group = s.group
			fmt.Fprintf(&out, "\n## %s\n\n| Key | Kind | Default | Meaning | In Airflow |\n|---|---|---|---|---|\n", group)
		}
		kind, fallback, inAirflow := s.kind, "", ""
		if s.secret {
			kind += ", secret"
		}
		if s.fallback != "" {
			fallback = "`" + s.fallback + "`"
		}
		if s.section != "" {
			inAirflow = fmt.Sprintf("`[%s] %s`", s.section, s.option)
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s | %s |\n", s.key, kind, fallback, s.help, inAirflow)
	}
	return out.String()
}
