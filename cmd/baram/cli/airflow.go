package cli

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"
)

// installPoll is how often a command that waits for an upload asks what the server is installing.
const installPoll = 2 * time.Second

// addAirflowFlag returns a function that gives the flag's value, or nil.
func addAirflowFlag(cmd *cobra.Command) func() *int {
	choice := addChoice(cmd, "airflow", "", "the Airflow that the Python files are for, whatever they say", "", "2", "3")
	return func() *int {
		release, _ := strconv.Atoi(choice.value)
		return unlessZero(release)
	}
}

// sayAirflow tells which Airflow the Python files were loaded for, if there were any.
func (c *call) sayAirflow(release *int) {
	if release != nil {
		c.say("The Python files were loaded for Airflow %d.", *release)
	}
}

// showInstalls prints the progress of the server's installs until stop is called.
func (c *call) showInstalls() (stop func()) {
	ctx, cancel := context.WithCancel(c.ctx)
	var polling sync.WaitGroup
	polling.Go(func() {
		steps := map[string]string{}
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(installPoll):
			}
			found, err := c.api.GetInstalls(ctx)
			if err != nil { // An older server has no such route, and any other fault shows in the upload itself.
				return
			}
			for _, install := range found.Installs {
				last, known := steps[install.What]
				if !known {
					c.say("The server is installing %s. This is done once, and can take some minutes.", install.What)
				}
				if install.Step != last {
					c.say("%s", install.Step)
				}
				steps[install.What] = install.Step
			}
		}
	})
	return func() {
		cancel()
		polling.Wait()
	}
}
