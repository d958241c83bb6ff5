package cli

import (
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
	"github.com/baram-dev/baram/cmd/baram/cli/transfer"
)

const poolColumns = "pool=name slots description include_deferred occupied_slots"

func poolsCommand() *cobra.Command {
	return group("pools", "Manage the limits on how many tasks run at once",
		setPoolCommand(),
		listing("list", "List the pools", poolColumns, (*call).pools),
		listing("get POOL", "Show a pool", poolColumns, func(c *call) ([]api.Pool, error) { return one(c.api.GetPool(c.ctx, c.args[0])) }),
		remote("delete POOL", "Delete a pool", func(c *call) error {
			return c.report(c.api.DeletePool(c.ctx, c.args[0]), "Deleted the pool %s", c.args[0])
		}),
		remote("import FILE", "Create or change the pools of a JSON file", func(c *call) error {
			pools, err := readEntries(c, transfer.ParsePools)
			if err != nil {
				return err
			}
			return importEach(c, "pool", pools, func(pool transfer.Pool) (string, error) {
				_, err := c.setPool(pool)
				return pool.Name, err
			})
		}),
		remote("export FILE", "Write every pool to a JSON file", func(c *call) error {
			stored, err := c.pools()
			if err != nil {
				return err
			}
			pools := make([]transfer.Pool, len(stored))
			for i, pool := range stored {
				pools[i] = transfer.Pool{
					Name:            pool.Name,
					Slots:           pool.Slots,
					Description:     new(val(pool.Description)),
					IncludeDeferred: pool.IncludeDeferred,
				}
			}
			return c.export(c.args[0], transfer.WritePools(pools), count(len(pools), "pool"))
		}),
	)
}

func (c *call) pools() ([]api.Pool, error) {
	return collect(func(limit, offset *int) (*api.PoolCollection, error) {
		return c.api.GetPools(c.ctx, &api.GetPoolsParams{Limit: limit, Offset: offset})
	}, func(body *api.PoolCollection) ([]api.Pool, int) { return body.Pools, body.TotalEntries })
}

func (c *call) setPool(pool transfer.Pool) (*api.Pool, error) {
	input := api.PoolInput{Name: &pool.Name, Slots: &pool.Slots, Description: pool.Description, IncludeDeferred: &pool.IncludeDeferred}
	stored, err := c.api.PostPool(c.ctx, input)
	if baram.StatusOf(err) != http.StatusConflict {
		return stored, err
	}
	fields := []string{"slots", "include_deferred"}
	if pool.Description != nil && pool.Name != "default_pool" { // Airflow's API lets nothing else of that pool change.
		fields = append(fields, "description")
	}
	return c.api.PatchPool(c.ctx, pool.Name, &api.PatchPoolParams{UpdateMask: &fields}, input)
}

func setPoolCommand() *cobra.Command {
	var pool transfer.Pool
	cmd := listing("set POOL SLOTS [DESCRIPTION]", "Create or change a pool", poolColumns, func(c *call) (_ []api.Pool, err error) {
		pool.Slots, err = strconv.Atoi(c.args[1])
		if err != nil {
			return nil, misuse("SLOTS is a whole number")
		}
		pool.Name = c.args[0]
		if len(c.args) > 2 {
			pool.Description = &c.args[2]
		}
		return one(c.setPool(pool))
	})
	cmd.Example = "  baram pools set warehouse 4 'Connections to the warehouse'\n  baram pools set -- unlimited -1"
	cmd.Flags().BoolVar(&pool.IncludeDeferred, "include-deferred", false, "count deferred tasks as holding a slot")
	return cmd
}
