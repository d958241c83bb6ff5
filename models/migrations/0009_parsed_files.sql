-- A Python DAG file that read something outside its upload, and so is parsed again. globs, dag_ids, held and lookups are JSON.
CREATE TABLE parsed_files (
    id $HASH PRIMARY KEY,
    bundle $KEY NOT NULL,
    fileset $HASH NOT NULL,
    path $LONGKEY NOT NULL,
    airflow INTEGER NOT NULL,
    revision $WORD NOT NULL,
    is_current BOOLEAN NOT NULL,
    globs $TEXT NOT NULL,
    starts_paused BOOLEAN,
    dag_ids $TEXT NOT NULL,
    held $TEXT NOT NULL,
    lookups $TEXT NOT NULL,
    problem $TEXT NOT NULL,
    parsed_at $TIME NOT NULL,
    is_hurried BOOLEAN NOT NULL
);
CREATE INDEX parsed_files_bundle ON parsed_files (bundle);
