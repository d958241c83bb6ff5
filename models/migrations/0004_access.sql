CREATE TABLE users (
    id $ID,
    username $KEY NOT NULL,
    folded_name $KEY NOT NULL,
    password_hash $TEXT NOT NULL,
    session_stamp $HASH NOT NULL,
    first_name $KEY NOT NULL,
    last_name $KEY NOT NULL,
    email $KEY,
    roles $KEY NOT NULL,
    last_login $TIME,
    last_login_from $KEY NOT NULL,
    login_count INTEGER NOT NULL,
    failed_login_count INTEGER NOT NULL,
    created_at $TIME NOT NULL,
    changed_at $TIME NOT NULL
);
CREATE UNIQUE INDEX users_folded_name ON users (folded_name);
CREATE UNIQUE INDEX users_email ON users (email);

CREATE TABLE tokens (
    id $HASH PRIMARY KEY,
    user_id BIGINT NOT NULL,
    parent_id $HASH,
    name $KEY NOT NULL,
    role $WORD NOT NULL,
    dags $TEXT NOT NULL,
    created_at $TIME NOT NULL,
    expires_at $TIME,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (parent_id) REFERENCES tokens (id) ON DELETE CASCADE
);
CREATE INDEX tokens_user ON tokens (user_id);
CREATE INDEX tokens_parent ON tokens (parent_id);
