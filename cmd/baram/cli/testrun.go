package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/api"
	baram "github.com/baram-dev/baram/clients/go"
	"github.com/baram-dev/baram/cmd/baram/app"
)

func testCommand() *cobra.Command {
	var options offline
	var dagID, conf string
	var answerFlags []string
	cmd := command(
		"test PATH [DATE]",
		"Run a DAG once on this machine, with no server, and print its tasks' logs",
		func(c *call) (err error) {
			var body api.TriggerDAGRun
			body.Conf, err = c.parseConf(conf)
			if err != nil {
				return err
			}
			answers, err := parseAnswers(answerFlags)
			if err != nil {
				return err
			}
			if len(c.args) > 1 {
				var date timeFlag
				if err := date.Set(c.args[1]); err != nil {
					return usageError{err}
				}
				body.LogicalDate = date.at
			}
			s, err := readSources(c.args[:1])
			if err == nil {
				err = options.settle(c)
			}
			if err != nil {
				return err
			}
			settings := []string{
				"BARAM_PYTHON=" + options.Interpreter, fmt.Sprint("BARAM_INSTALL_PACKAGES=", options.InstallPackages),
				fmt.Sprint("BARAM_PARSE_TIMEOUT=", options.Timeout),
			}
			return app.Scratch(c.ctx, settings, c.cmd.ErrOrStderr(), func(address, token string) (err error) {
				c.api, err = baram.New(address, token)
				if err == nil {
					err = c.furnish(options)
				}
				if err != nil {
					return err
				}
				answers.address = address
				return c.runOnce(s, options.airflow(), dagID, body, answers)
			})
		},
	)
	cmd.Long = "The tasks and callbacks really run. Nothing is kept afterwards, and no schedule starts a run. " +
		"For a DAG that has helper files, name its folder. Connections and variables also come from " +
		"`AIRFLOW_CONN_*` and `AIRFLOW_VAR_*`."
	cmd.Example = "  baram dags test dags/ --dag-id sales_etl 2026-01-31"
	cmd.Flags().StringVarP(&dagID, "dag-id", "d", "", "the DAG, when PATH has several")
	cmd.Flags().StringVarP(&conf, "conf", "c", "", confUsage)
	cmd.Flags().StringArrayVar(&answerFlags, "answer", nil,
		"TASK_ID=OPTION for a task that asks a person, or TASK_ID= and the JSON of an answer; repeatable")
	return options.addFlags(cmd)
}

// furnish gives the scratch server the variables and connections that the flags name.
func (c *call) furnish(options offline) error {
	for key, value := range options.Secrets.Variables {
		if _, err := c.api.PostVariables(c.ctx, api.VariableInput{Key: &key, Value: &value}); err != nil {
			return err
		}
	}
	for _, conn := range options.Secrets.Connections {
		if _, err := c.api.PostConnection(c.ctx, inputOf(conn)); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) runOnce(s *sources, airflow *int, dagID string, body api.TriggerDAGRun, answers scriptedAnswers) error {
	uploaded, err := s.upload(c, &api.UploadDagsParams{Paused: new(false), Airflow: airflow})
	if err != nil {
		return err
	}
	ids := namesOf(uploaded.Dags, func(dag api.UploadedDAG) string { return dag.DagID })
	if dagID == "" && len(ids) == 1 {
		dagID = ids[0]
	}
	if !slices.Contains(ids, dagID) {
		return misuse("pass --dag-id with one of %s", strings.Join(ids, ", "))
	}
	if err := c.openPools(ids); err != nil {
		return err
	}
	run, err := c.api.Trigger(c.ctx, dagID, body, "")
	if err != nil {
		return err
	}
	run, tasks, err := c.followAnswering(run, answers)
	if err == nil {
		err = c.awaitCallbacks()
	}
	if err == nil {
		err = c.show([]api.DAGRun{*run}, runColumns)
	}
	if err != nil {
		return err
	}
	return verdictOf(run, failedAmong(tasks))
}

// awaitCallbacks lets the callbacks run before the scratch server stops. A webhook that keeps failing is not waited for.
func (c *call) awaitCallbacks() error {
	const webhookPatience = 5 * time.Second
	start := time.Now()
	isAwaited := func(d api.WebhookDelivery) bool {
		return d.Kind == "python" || d.LastError == nil && time.Since(start) < webhookPatience
	}
	for {
		pending, err := c.api.GetWebhookDeliveries(c.ctx, &api.GetWebhookDeliveriesParams{State: new(api.DeliveryState("pending"))})
		if err != nil || !slices.ContainsFunc(pending.Deliveries, isAwaited) {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// openPools makes the pools that tasks name, with no limit. The tasks would wait for them for ever.
func (c *call) openPools(dagIDs []string) error {
	made := map[string]bool{"default_pool": true}
	for _, dagID := range dagIDs {
		found, err := c.api.GetTasks(c.ctx, dagID, nil)
		if err != nil {
			return err
		}
		for _, task := range found.Tasks {
			if made[task.Pool] {
				continue
			}
			made[task.Pool] = true
			if _, err := c.api.PostPool(c.ctx, api.PoolInput{Name: &task.Pool, Slots: new(-1)}); err != nil {
				return err
			}
		}
	}
	return nil
}
