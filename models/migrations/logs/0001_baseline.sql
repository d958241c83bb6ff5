CREATE TABLE log_chunks (
    attempt_id $HASH NOT NULL,
    round INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    content $BYTES NOT NULL,
    PRIMARY KEY (attempt_id, round, seq)
);
