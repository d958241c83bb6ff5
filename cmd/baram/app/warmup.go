package app

import (
	"context"

	"github.com/baram-dev/baram/internal/task/python"
	"github.com/baram-dev/baram/models"
)

// mostWarmedUp bounds the uploads whose Airflow is started with the server, since each may need an interpreter of its own.
const mostWarmedUp = 4

// warmUp starts the Airflow 3 of the latest uploads, so that the first tasks after a restart do not wait for its import.
func (a *App) warmUp(ctx context.Context) {
	if a.cfg.Executor != "local" && a.cfg.Executor != "sequential" {
		return
	}
	filesets, err := models.FilesetsInUse(a.store.Read(ctx), python.AirflowFile, mostWarmedUp)
	for i := 0; i < len(filesets) && err == nil; i++ {
		err = a.runner.UseFiles(ctx, filesets[i], a.python.WarmUp)
	}
	if err != nil && ctx.Err() == nil {
		a.log.Warn("cannot start Airflow 3 ahead of its tasks", "error", err)
	}
}
