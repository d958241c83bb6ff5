PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE log_schema_versions (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO log_schema_versions VALUES(1,0,1,'2026-12-31 18:49:07');
INSERT INTO log_schema_versions VALUES(2,1,1,'2026-12-31 18:49:07');
CREATE TABLE log_chunks (
    attempt_id TEXT NOT NULL,
    round INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (attempt_id, round, seq)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('log_schema_versions',2);
COMMIT;
