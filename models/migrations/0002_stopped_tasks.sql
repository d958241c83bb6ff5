ALTER TABLE task_instances ADD COLUMN fails_run BOOLEAN NOT NULL DEFAULT FALSE;

-- In runs that were stopped before this column existed, mark what the stop may have ended: the tries that have the
-- run's own reason, and the tasks that were skipped without a try. One of those that a rule skipped is skipped again
-- after a clear.
UPDATE task_instances SET fails_run = TRUE
WHERE run_pk IN (
    SELECT id FROM dag_runs
    WHERE (state = 'failed' OR verdict = 'failed') AND (
        error IN ('the run was cancelled', 'the run was marked failed', 'the backfill was cancelled')
        OR error LIKE 'the run took longer than its dagrun_timeout%'
    )
) AND (
    state = 'skipped' AND first_start_date IS NULL
    OR state IN ('skipped', 'failed') AND EXISTS (
        SELECT 1 FROM attempts a JOIN dag_runs r ON r.id = a.run_pk
        WHERE a.id = task_instances.attempt_id AND (a.error = r.error OR task_instances.state = 'skipped' AND a.state = 'failed')
    )
);

-- A try that was stopped holds the slots that it started with, whatever has become of its instance.
ALTER TABLE attempts ADD COLUMN pool $TEXT;
ALTER TABLE attempts ADD COLUMN pool_slots INTEGER NOT NULL DEFAULT 0;
UPDATE attempts SET
    pool = (
        SELECT t.pool FROM task_instances t
        WHERE t.run_pk = attempts.run_pk AND t.task_id = attempts.task_id AND t.map_index = attempts.map_index
    ),
    pool_slots = (
        SELECT t.pool_slots FROM task_instances t
        WHERE t.run_pk = attempts.run_pk AND t.task_id = attempts.task_id AND t.map_index = attempts.map_index
    )
WHERE live = TRUE AND EXISTS (
    SELECT 1 FROM task_instances t
    WHERE t.run_pk = attempts.run_pk AND t.task_id = attempts.task_id AND t.map_index = attempts.map_index
);
