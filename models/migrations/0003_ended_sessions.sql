CREATE TABLE ended_sessions (
    id $HASH PRIMARY KEY,
    expires_at $TIME NOT NULL
) $CLUSTERED;
