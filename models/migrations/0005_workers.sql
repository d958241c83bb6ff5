CREATE TABLE workers (
    id $KEY PRIMARY KEY,
    hostname $TEXT NOT NULL,
    version $TEXT NOT NULL,
    queues $TEXT NOT NULL,
    concurrency INTEGER NOT NULL,
    state $WORD NOT NULL,
    started_at $TIME NOT NULL,
    seen_at $TIME NOT NULL,
    expires_at $TIME NOT NULL
);
