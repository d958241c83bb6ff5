-- What a task instance waits for. The server fills it from the column task_instances.wait, which held this before and
-- from now on holds only what one round of a try hands to the next.
CREATE TABLE waits (
    run_pk BIGINT NOT NULL,
    task_id $KEY NOT NULL,
    map_index INTEGER NOT NULL,
    kind $WORD NOT NULL,
    due_at $TIME NOT NULL,
    watch $TEXT,
    reason $TEXT NOT NULL,
    PRIMARY KEY (run_pk, task_id, map_index),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
) $CLUSTERED;
CREATE INDEX waits_due ON waits (kind, due_at);
