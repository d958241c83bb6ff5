package cli

import (
	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
)

func configCommand() *cobra.Command {
	var section string
	list := remote("list", "Print the server's settings", func(c *call) error {
		settings, err := c.api.GetConfig(c.ctx, &api.GetConfigParams{Section: unlessZero(section)})
		for _, section := range val(settings).Sections {
			c.print("[%s]", section.Name)
			for _, option := range section.Options {
				c.print("%s = %s", option.Key, option.Value)
			}
			c.print("")
		}
		return err
	})
	list.Flags().StringVar(&section, "section", "", "only this section")

	get := remote("get-value SECTION OPTION", "Print one of the server's settings", func(c *call) error {
		settings, err := c.api.GetValue(c.ctx, c.args[0], c.args[1])
		for _, section := range val(settings).Sections {
			for _, option := range section.Options {
				c.print("%s", option.Value)
			}
		}
		return err
	})
	get.Example = "  baram config get-value core executor\n  baram config get-value baram parallelism"
	return group("config", "Read the server's settings", list, get)
}
