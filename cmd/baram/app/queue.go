package app

import (
	"context"

	"github.com/baram-dev/baram/executors/queue"
	"github.com/baram-dev/baram/executors/queue/broker"
)

// openQueue sets the queue executor up whenever there is a broker, so that single tasks can name it.
func (a *App) openQueue(context.Context) error {
	if a.cfg.Broker == "" {
		return nil
	}
	dial, err := broker.New(a.cfg.Broker, &a.cfg.BrokerTLS)
	if err != nil {
		return err
	}
	executor := queue.New(queue.Config{Dial: dial, Workers: a.store.WorkersByQueue, Logger: a.log})
	a.remotes, a.leaderWork = append(a.remotes, executor), append(a.leaderWork, executor.Run)
	return nil
}
