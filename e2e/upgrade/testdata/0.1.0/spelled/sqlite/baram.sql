PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE schema_versions (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO schema_versions VALUES(1,0,1,'2026-12-31 18:49:07');
INSERT INTO schema_versions VALUES(2,1,1,'2026-12-31 18:49:07');
CREATE TABLE leader (
    id INTEGER PRIMARY KEY,
    epoch BIGINT NOT NULL,
    beat BIGINT NOT NULL,
    holder TEXT NOT NULL
);
INSERT INTO leader VALUES(1,1,5,'');
CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    content BLOB NOT NULL
);
CREATE TABLE feed (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content BLOB NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    content BLOB NOT NULL,
    stored_at DATETIME NOT NULL
);
INSERT INTO blobs VALUES('34e4170da97b992bcf367070fe0d0f0dea71584872384e8ffc72b1987701412f',X'7b6461675f69643a2070726f64756365722c207461736b733a205b7b7461736b5f69643a20612c206f70657261746f723a20656d7074792c206f75746c6574733a205b2253333a2f2f6c616b652f6f72646572732f225d7d5d7d','2026-12-31 18:49:09.388222+00:00');
INSERT INTO blobs VALUES('63275ecffb13b2cef9cfaa089e65876c0d95f932515cdd87f3be9a1c868ff4a6',X'7b226461675f6964223a2270726f6475636572222c227461736b73223a5b7b227461736b5f6964223a2261222c226f70657261746f72223a22656d707479222c22747269676765725f72756c65223a22616c6c5f73756363657373222c2272657472795f64656c6179223a22356d222c22706f6f6c223a2264656661756c745f706f6f6c222c22706f6f6c5f736c6f7473223a312c227072696f726974795f776569676874223a312c227765696768745f72756c65223a22646f776e73747265616d222c227175657565223a2264656661756c74222c22646f5f78636f6d5f70757368223a747275652c226f75746c657473223a5b2253333a2f2f6c616b652f6f72646572732f225d2c22656d61696c5f6f6e5f6661696c757265223a747275652c22656d61696c5f6f6e5f7265747279223a747275657d5d7d','2026-12-31 18:49:09.388445+00:00');
INSERT INTO blobs VALUES('0196062ac10d476fabe31a15c90d5ddb14beb74f22249d547eefb78d53b9b097',X'7b226461675f6964223a227265706f7274222c227363686564756c65223a7b226461746173657473223a7b22616c6c223a5b2273333a2f2f6c616b652f6f7264657273222c2273333a2f2f6c616b652f73746f636b2f225d7d7d2c227461736b73223a5b7b227461736b5f6964223a2261222c226f70657261746f72223a22656d707479222c22747269676765725f72756c65223a22616c6c5f73756363657373222c2272657472795f64656c6179223a22356d222c22706f6f6c223a2264656661756c745f706f6f6c222c22706f6f6c5f736c6f7473223a312c227072696f726974795f776569676874223a312c227765696768745f72756c65223a22646f776e73747265616d222c227175657565223a2264656661756c74222c22646f5f78636f6d5f70757368223a747275652c22656d61696c5f6f6e5f6661696c757265223a747275652c22656d61696c5f6f6e5f7265747279223a747275657d5d7d','2026-12-31 18:49:09.454698+00:00');
INSERT INTO blobs VALUES('3f97b35cd46017e30ff2bc96ab5aba3c71cbffd4468ea392ceecfce428b60e99',X'7b6461675f69643a207265706f72742c207363686564756c653a207b64617461736574733a205b2273333a2f2f6c616b652f6f7264657273222c202273333a2f2f6c616b652f73746f636b2f225d7d2c207461736b733a205b7b7461736b5f69643a20612c206f70657261746f723a20656d7074797d5d7d','2026-12-31 18:49:09.454802+00:00');
CREATE TABLE files (
    fileset TEXT NOT NULL,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (fileset, path)
) WITHOUT ROWID;
CREATE TABLE dags (
    dag_id TEXT PRIMARY KEY,
    bundle TEXT NOT NULL,
    version INTEGER NOT NULL,
    is_paused BOOLEAN NOT NULL,
    is_active BOOLEAN NOT NULL,
    fileloc TEXT NOT NULL,
    last_parsed_at DATETIME NOT NULL,
    last_interval_start DATETIME,
    last_interval_end DATETIME,
    next_interval_start DATETIME,
    next_interval_end DATETIME
);
INSERT INTO dags VALUES('producer','default',1,0,1,'dag0.yaml','2026-12-31 18:49:09.403875+00:00',NULL,NULL,NULL,NULL);
INSERT INTO dags VALUES('report','default',1,0,1,'dag0.yaml','2026-12-31 18:49:09.473048+00:00',NULL,NULL,NULL,NULL);
CREATE TABLE dag_tags (
    dag_id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (dag_id, name),
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE dag_versions (
    dag_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    document TEXT NOT NULL,
    source TEXT NOT NULL,
    fileset TEXT NOT NULL,
    fileloc TEXT NOT NULL,
    uploaded_by TEXT NOT NULL,
    uploaded_at DATETIME NOT NULL,
    PRIMARY KEY (dag_id, version),
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO dag_versions VALUES('producer',1,'63275ecffb13b2cef9cfaa089e65876c0d95f932515cdd87f3be9a1c868ff4a6','34e4170da97b992bcf367070fe0d0f0dea71584872384e8ffc72b1987701412f','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','dag0.yaml','admin','2026-12-31 18:49:09.403875+00:00');
INSERT INTO dag_versions VALUES('report',1,'0196062ac10d476fabe31a15c90d5ddb14beb74f22249d547eefb78d53b9b097','3f97b35cd46017e30ff2bc96ab5aba3c71cbffd4468ea392ceecfce428b60e99','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','dag0.yaml','admin','2026-12-31 18:49:09.473048+00:00');
CREATE TABLE dag_warnings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dag_id TEXT NOT NULL,
    warning_type TEXT NOT NULL,
    message TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
);
CREATE TABLE import_errors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    bundle TEXT NOT NULL,
    filename TEXT NOT NULL,
    message TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE TABLE backfills (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dag_id TEXT NOT NULL,
    from_date DATETIME NOT NULL,
    to_date DATETIME NOT NULL,
    reprocess TEXT NOT NULL,
    max_active_runs INTEGER NOT NULL,
    backwards BOOLEAN NOT NULL,
    conf TEXT NOT NULL,
    state TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    completed_at DATETIME,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
);
CREATE TABLE backfill_intervals (
    backfill_id BIGINT NOT NULL,
    ordinal INTEGER NOT NULL,
    interval_start DATETIME NOT NULL,
    interval_end DATETIME NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (backfill_id, ordinal),
    FOREIGN KEY (backfill_id) REFERENCES backfills (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE dag_runs (
    id INTEGER PRIMARY KEY,
    dag_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    run_type TEXT NOT NULL,
    state TEXT NOT NULL,
    logical_date DATETIME NOT NULL,
    data_interval_start DATETIME NOT NULL,
    data_interval_end DATETIME NOT NULL,
    conf TEXT NOT NULL,
    note TEXT,
    external_trigger BOOLEAN NOT NULL,
    idempotency_key TEXT,
    request_hash TEXT NOT NULL,
    backfill_id BIGINT,
    backfill_ordinal INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    error TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    start_date DATETIME,
    end_date DATETIME,
    updated_at DATETIME NOT NULL,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
);
INSERT INTO dag_runs VALUES(1,'producer','manual__2026-12-31T18:49:09.505676+00:00',1,'manual','success','2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00','{}',NULL,1,NULL,'',NULL,0,'','','2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00');
CREATE TABLE task_instances (
    run_pk BIGINT NOT NULL,
    task_id TEXT NOT NULL,
    map_index INTEGER NOT NULL,
    state TEXT NOT NULL,
    try_number INTEGER NOT NULL,
    max_tries INTEGER NOT NULL,
    clears INTEGER NOT NULL,
    attempt_id TEXT NOT NULL,
    operator TEXT NOT NULL,
    pool TEXT NOT NULL,
    pool_slots INTEGER NOT NULL,
    queue TEXT NOT NULL,
    priority_weight BIGINT NOT NULL,
    first_start_date DATETIME,
    start_date DATETIME,
    end_date DATETIME,
    duration DOUBLE PRECISION,
    wait TEXT,
    skips TEXT,
    note TEXT,
    updated_at DATETIME NOT NULL,
    PRIMARY KEY (run_pk, task_id, map_index),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO task_instances VALUES(1,'a',-1,'success',1,0,0,'','EmptyOperator','default_pool',1,'default',1,NULL,'2026-12-31 18:49:09.505676+00:00','2026-12-31 18:49:09.505676+00:00',0.0,NULL,NULL,NULL,'2026-12-31 18:49:09.505676+00:00');
CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    run_pk BIGINT NOT NULL,
    task_id TEXT NOT NULL,
    map_index INTEGER NOT NULL,
    try_number INTEGER NOT NULL,
    round INTEGER NOT NULL,
    version INTEGER NOT NULL,
    state TEXT NOT NULL,
    live BOOLEAN NOT NULL,
    executor TEXT NOT NULL,
    runner TEXT NOT NULL,
    claim TEXT NOT NULL,
    hostname TEXT NOT NULL,
    unixname TEXT NOT NULL,
    pid INTEGER NOT NULL,
    error TEXT NOT NULL,
    rendered_fields TEXT NOT NULL,
    rendered_map_index TEXT NOT NULL,
    queued_at DATETIME NOT NULL,
    start_date DATETIME,
    end_date DATETIME,
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
);
CREATE TABLE discarded_logs (
    attempt_id TEXT PRIMARY KEY
) WITHOUT ROWID;
CREATE TABLE xcoms (
    run_pk BIGINT NOT NULL,
    task_id TEXT NOT NULL,
    map_index INTEGER NOT NULL,
    xcom_key TEXT NOT NULL,
    length INTEGER NOT NULL,
    written_at DATETIME NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run_pk, task_id, map_index, xcom_key),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE
);
CREATE TABLE pools (
    name TEXT PRIMARY KEY,
    id BIGINT NOT NULL,
    slots INTEGER NOT NULL,
    description TEXT,
    include_deferred BOOLEAN NOT NULL
);
INSERT INTO pools VALUES('default_pool',1,128,'Default pool',0);
CREATE TABLE datasets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uri TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
INSERT INTO datasets VALUES(1,'S3://lake/orders/','2026-12-31 18:49:09.404815+00:00');
INSERT INTO datasets VALUES(2,'s3://lake/orders','2026-12-31 18:49:09.473836+00:00');
INSERT INTO datasets VALUES(3,'s3://lake/stock/','2026-12-31 18:49:09.473949+00:00');
CREATE TABLE dataset_references (
    dag_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    dataset_id BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    PRIMARY KEY (dag_id, task_id, dataset_id),
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE,
    FOREIGN KEY (dataset_id) REFERENCES datasets (id)
) WITHOUT ROWID;
INSERT INTO dataset_references VALUES('producer','a',1,'2026-12-31 18:49:09.40498+00:00');
INSERT INTO dataset_references VALUES('report','',2,'2026-12-31 18:49:09.473991+00:00');
INSERT INTO dataset_references VALUES('report','',3,'2026-12-31 18:49:09.473991+00:00');
CREATE TABLE dataset_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset_id BIGINT NOT NULL,
    extra TEXT NOT NULL,
    source_dag_id TEXT NOT NULL,
    source_run_id TEXT NOT NULL,
    source_task_id TEXT NOT NULL,
    source_map_index INTEGER NOT NULL,
    created_at DATETIME NOT NULL,
    FOREIGN KEY (dataset_id) REFERENCES datasets (id)
);
INSERT INTO dataset_events VALUES(1,1,'{}','producer','manual__2026-12-31T18:49:09.505676+00:00','a',-1,'2026-12-31 18:49:09.505676+00:00');
INSERT INTO dataset_events VALUES(2,3,'{"from_rest_api":true}','','','',-1,'2026-12-31 18:49:09.566632+00:00');
CREATE TABLE queued_events (
    dag_id TEXT NOT NULL,
    event_id BIGINT NOT NULL,
    PRIMARY KEY (dag_id, event_id),
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE,
    FOREIGN KEY (event_id) REFERENCES dataset_events (id)
) WITHOUT ROWID;
INSERT INTO queued_events VALUES('report',2);
CREATE TABLE consumed_events (
    run_pk BIGINT NOT NULL,
    event_id BIGINT NOT NULL,
    PRIMARY KEY (run_pk, event_id),
    FOREIGN KEY (run_pk) REFERENCES dag_runs (id) ON DELETE CASCADE,
    FOREIGN KEY (event_id) REFERENCES dataset_events (id)
) WITHOUT ROWID;
CREATE TABLE event_logs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event TEXT NOT NULL,
    owner TEXT NOT NULL,
    dag_id TEXT,
    run_id TEXT,
    task_id TEXT,
    map_index INTEGER,
    try_number INTEGER,
    extra TEXT,
    created_at DATETIME NOT NULL
);
INSERT INTO event_logs VALUES(1,'set_admin_password','',NULL,NULL,NULL,NULL,NULL,'{"username":"admin"}','2026-12-31 18:49:08.080229+00:00');
INSERT INTO event_logs VALUES(2,'login','admin',NULL,NULL,NULL,NULL,NULL,'{"address":"127.0.0.1"}','2026-12-31 18:49:09.336131+00:00');
INSERT INTO event_logs VALUES(3,'api.upload_dags','admin','producer',NULL,NULL,NULL,NULL,'{"address":"127.0.0.1","request_id":"HPO4RTQXAS5RNBF2"}','2026-12-31 18:49:09.405025+00:00');
INSERT INTO event_logs VALUES(4,'api.upload_dags','admin','report',NULL,NULL,NULL,NULL,'{"address":"127.0.0.1","request_id":"I3LHBPNO7IR7ZB6G"}','2026-12-31 18:49:09.474041+00:00');
INSERT INTO event_logs VALUES(5,'api.post_dag_run','admin','producer',NULL,NULL,NULL,NULL,'{"address":"127.0.0.1","request_id":"57LM33QQ7EGPFVMI"}','2026-12-31 18:49:09.506139+00:00');
INSERT INTO event_logs VALUES(6,'api.create_dataset_event','admin',NULL,NULL,NULL,NULL,NULL,'{"address":"127.0.0.1","body":{"dataset_uri":"***"},"request_id":"6JKSGACFITZI6CRC"}','2026-12-31 18:49:09.567436+00:00');
CREATE TABLE subscriptions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    types TEXT,
    dags TEXT,
    description TEXT NOT NULL,
    sealed BLOB NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    type TEXT NOT NULL,
    dag_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    run_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    map_index INTEGER NOT NULL,
    try_number INTEGER NOT NULL,
    subject_state TEXT NOT NULL,
    subject_error TEXT NOT NULL,
    subscription_id BIGINT,
    target TEXT,
    email TEXT,
    receiver TEXT NOT NULL,
    state TEXT NOT NULL,
    tries INTEGER NOT NULL,
    earlier_tries INTEGER NOT NULL,
    next_try_at DATETIME NOT NULL,
    last_status INTEGER NOT NULL,
    last_error TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    finished_at DATETIME
);
CREATE TABLE connections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conn_id TEXT NOT NULL UNIQUE,
    sealed BLOB NOT NULL
);
CREATE TABLE variables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    sealed BLOB NOT NULL
);
CREATE TABLE server_secrets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    sealed BLOB NOT NULL
);
INSERT INTO server_secrets VALUES(1,'key_check',X'01d6fea24ed69cff11ea0b11950d6c577e0fcd9ebf951f4a72d59fd1d2db2a5ad75948c9cf');
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    session_stamp TEXT NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    email TEXT,
    roles TEXT NOT NULL,
    last_login DATETIME,
    last_login_from TEXT NOT NULL,
    login_count INTEGER NOT NULL,
    failed_login_count INTEGER NOT NULL,
    created_at DATETIME NOT NULL,
    changed_at DATETIME NOT NULL
);
INSERT INTO users VALUES(1,'admin','admin','$2a$11$2fypjs6QRwynssEZZFgMnOU6KnGRdB0pIXddeeprP9smLow11hB5O','TR6OAZOYFTXWMR5QMVO5LINP44','','',NULL,'Admin','2026-12-31 18:49:09.335902+00:00','127.0.0.1',1,0,'2026-12-31 18:49:08.067693+00:00','2026-12-31 18:49:08.07481+00:00');
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL,
    parent_id TEXT,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    dags TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    expires_at DATETIME,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (parent_id) REFERENCES tokens (id) ON DELETE CASCADE
);
CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    hostname TEXT NOT NULL,
    version TEXT NOT NULL,
    queues TEXT NOT NULL,
    concurrency INTEGER NOT NULL,
    state TEXT NOT NULL,
    started_at DATETIME NOT NULL,
    seen_at DATETIME NOT NULL,
    expires_at DATETIME NOT NULL
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('schema_versions',2);
INSERT INTO sqlite_sequence VALUES('server_secrets',1);
INSERT INTO sqlite_sequence VALUES('users',1);
INSERT INTO sqlite_sequence VALUES('event_logs',6);
INSERT INTO sqlite_sequence VALUES('datasets',3);
INSERT INTO sqlite_sequence VALUES('dataset_events',2);
CREATE INDEX files_hash ON files (hash);
CREATE INDEX dags_bundle ON dags (bundle);
CREATE INDEX dag_warnings_dag ON dag_warnings (dag_id);
CREATE INDEX backfills_dag ON backfills (dag_id);
CREATE UNIQUE INDEX dag_runs_run_id ON dag_runs (dag_id, run_id);
CREATE UNIQUE INDEX dag_runs_logical_date ON dag_runs (dag_id, logical_date);
CREATE UNIQUE INDEX dag_runs_idempotency ON dag_runs (dag_id, idempotency_key);
CREATE INDEX dag_runs_state ON dag_runs (state, dag_id);
CREATE INDEX task_instances_state ON task_instances (state, updated_at);
CREATE INDEX attempts_instance ON attempts (run_pk, task_id, map_index);
CREATE INDEX attempts_live ON attempts (live);
CREATE UNIQUE INDEX datasets_uri ON datasets (uri);
CREATE INDEX dataset_references_dataset ON dataset_references (dataset_id);
CREATE INDEX dataset_events_dataset ON dataset_events (dataset_id);
CREATE INDEX dataset_events_source ON dataset_events (source_dag_id, source_run_id);
CREATE INDEX queued_events_event ON queued_events (event_id);
CREATE INDEX consumed_events_event ON consumed_events (event_id);
CREATE INDEX event_logs_dag ON event_logs (dag_id, id);
CREATE INDEX deliveries_due ON deliveries (state, receiver, next_try_at);
CREATE INDEX deliveries_by_age ON deliveries (created_at);
CREATE UNIQUE INDEX users_folded_name ON users (folded_name);
CREATE UNIQUE INDEX users_email ON users (email);
CREATE INDEX tokens_user ON tokens (user_id);
CREATE INDEX tokens_parent ON tokens (parent_id);
COMMIT;
