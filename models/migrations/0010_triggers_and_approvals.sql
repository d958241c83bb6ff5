-- A wait may be for a deferred task's trigger, or for a person.
ALTER TABLE waits ADD COLUMN trigger_class $TEXT;
ALTER TABLE waits ADD COLUMN sealed $BYTES;
ALTER TABLE waits ADD COLUMN default_answer $TEXT;
ALTER TABLE waits ADD COLUMN began_at $TIME;
ALTER TABLE attempts ADD COLUMN runs_trigger BOOLEAN NOT NULL DEFAULT FALSE;

-- What a try has asked of a person, and the answer. options, defaults, params, assignees, chosen and params_input are JSON.
CREATE TABLE approvals (
    attempt_id $HASH NOT NULL,
    round INTEGER NOT NULL,
    superseded BOOLEAN NOT NULL,
    run_pk BIGINT NOT NULL,
    task_id $KEY NOT NULL,
    map_index INTEGER NOT NULL,
    try_number INTEGER NOT NULL,
    subject $TEXT NOT NULL,
    body $TEXT NOT NULL,
    options $TEXT NOT NULL,
    defaults $TEXT,
    multiple BOOLEAN NOT NULL,
    params $TEXT NOT NULL,
    assignees $TEXT,
    asked_at $TIME NOT NULL,
    due_at $TIME,
    answered_at $TIME,
    answered_by_id $KEY NOT NULL,
    answered_by_name $KEY NOT NULL,
    chosen $TEXT,
    params_input $TEXT NOT NULL,
    PRIMARY KEY (attempt_id, round),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
);
CREATE INDEX approvals_instance ON approvals (run_pk, task_id, map_index);
