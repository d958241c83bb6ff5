CREATE TABLE subscriptions (
    id $ID,
    types $TEXT,
    dags $TEXT,
    description $TEXT NOT NULL,
    sealed $BYTES NOT NULL,
    created_at $TIME NOT NULL
);

CREATE TABLE deliveries (
    id $HASH PRIMARY KEY,
    type $WORD NOT NULL,
    dag_id $KEY NOT NULL,
    version INTEGER NOT NULL,
    run_id $KEY NOT NULL,
    task_id $KEY NOT NULL,
    map_index INTEGER NOT NULL,
    try_number INTEGER NOT NULL,
    subject_state $WORD NOT NULL,
    subject_error $TEXT NOT NULL,
    subscription_id BIGINT,
    target $TEXT,
    email $TEXT,
    receiver $HASH NOT NULL,
    state $WORD NOT NULL,
    tries INTEGER NOT NULL,
    earlier_tries INTEGER NOT NULL,
    next_try_at $TIME NOT NULL,
    last_status INTEGER NOT NULL,
    last_error $TEXT NOT NULL,
    created_at $TIME NOT NULL,
    finished_at $TIME
);
CREATE INDEX deliveries_due ON deliveries (state, receiver, next_try_at);
CREATE INDEX deliveries_by_age ON deliveries (created_at);
