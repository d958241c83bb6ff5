-- What a task instance keeps from one try to the next. A clear leaves it.
CREATE TABLE task_states (
    run_pk BIGINT NOT NULL,
    task_id $KEY NOT NULL,
    map_index INTEGER NOT NULL,
    state_key $LONGKEY NOT NULL,
    value $TEXT NOT NULL,
    updated_at $TIME NOT NULL,
    expires_at $TIME,
    PRIMARY KEY (run_pk, task_id, map_index, state_key),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
);

-- What tasks keep with an asset, such as a watermark.
CREATE TABLE asset_states (
    dataset_id BIGINT NOT NULL,
    state_key $LONGKEY NOT NULL,
    value $TEXT NOT NULL,
    updated_at $TIME NOT NULL,
    writer $TEXT NOT NULL,
    PRIMARY KEY (dataset_id, state_key),
    FOREIGN KEY (dataset_id) REFERENCES datasets (id) ON DELETE CASCADE
);
