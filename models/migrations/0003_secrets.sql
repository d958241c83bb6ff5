CREATE TABLE connections (
    id $ID,
    conn_id $KEY NOT NULL UNIQUE,
    sealed $BYTES NOT NULL
);

CREATE TABLE variables (
    id $ID,
    name $KEY NOT NULL UNIQUE,
    description $TEXT NOT NULL,
    sealed $BYTES NOT NULL
);

CREATE TABLE server_secrets (
    id $ID,
    name $WORD NOT NULL UNIQUE,
    sealed $BYTES NOT NULL
);
