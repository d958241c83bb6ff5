-- When a run or a task is to have ended. One that is met is deleted. run_pk is NULL for a scheduled run that has not been
-- created, and task_id is empty for the deadline of a whole run.
CREATE TABLE deadlines (
    id $HASH PRIMARY KEY,
    dag_id $KEY NOT NULL,
    run_pk BIGINT,
    run_id $KEY NOT NULL,
    run_after $TIME NOT NULL,
    task_id $KEY NOT NULL,
    ordinal INTEGER NOT NULL,
    name $TEXT NOT NULL,
    reference $WORD NOT NULL,
    needs_success BOOLEAN NOT NULL,
    counts_from $TIME NOT NULL,
    due_at $TIME NOT NULL,
    state $WORD NOT NULL,
    alerted_at $TIME,
    ended_at $TIME,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE,
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
);
CREATE INDEX deadlines_by_state ON deadlines (state, due_at);
CREATE INDEX deadlines_by_dag ON deadlines (dag_id, due_at);
CREATE INDEX deadlines_by_run ON deadlines (run_pk);

-- Since when the DAG has been scheduled with deadlines. What was due before that is catch-up.
ALTER TABLE dags ADD COLUMN deadlines_since $TIME;

-- What the event of late work tells of its deadline, as JSON.
ALTER TABLE deliveries ADD COLUMN late $TEXT;

-- With end_date, the index also finds a DAG's last success. That changes along with the state, so writes cost no more.
CREATE INDEX dag_runs_by_state ON dag_runs (state, dag_id, end_date);
-- only: sqlite
DROP INDEX dag_runs_state;
-- only: postgres
DROP INDEX dag_runs_state;
-- only: mysql
DROP INDEX dag_runs_state ON dag_runs;
