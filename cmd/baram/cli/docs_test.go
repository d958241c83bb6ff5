package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write the reference of docs/cli.md")

func TestReferenceIsCurrent(t *testing.T) {
	const page, marker = "../../../docs/cli.md", "<!-- The rest of this page is written by: go test ./cmd/baram/cli -run Reference -update -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	guide, written, _ := strings.Cut(string(text), marker)
	switch reference := referenceOf(New("")); {
	case *update:
		err = os.WriteFile(page, []byte(guide+marker+reference), 0o600)
	case written != reference:
		err = fmt.Errorf("%s is stale; run make generate", page)
	}
	if err != nil {
		t.Error(err)
	}
}

func referenceOf(cmd *cobra.Command) (text string) {
	if cmd.HasSubCommands() {
		for _, child := range cmd.Commands() {
			text += referenceOf(child)
		}
		return text
	}
	text = fmt.Sprintf("\n### `%s %s`\n\n%s\n", cmd.Parent().CommandPath(), cmd.Use, strings.TrimSpace(cmd.Short+". "+cmd.Long))
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !slices.ContainsFunc(serverFlags, func(common [2]string) bool { return common[0] == f.Name }) {
			own.AddFlag(f)
		}
	})
	if own.HasFlags() {
		text += "\n```\n" + own.FlagUsages() + "```\n"
	}
	return text
}
