-- The triggers that watch an asset, as a DAG's latest version declares them. Their arguments stay in its file.
CREATE TABLE asset_watchers (
    id $ID,
    dag_id $KEY NOT NULL,
    dataset_id BIGINT NOT NULL,
    name $TEXT NOT NULL,
    trigger_class $TEXT NOT NULL,
    trigger_key $HASH NOT NULL,
    created_at $TIME NOT NULL,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE,
    FOREIGN KEY (dataset_id) REFERENCES datasets (id)
);
CREATE INDEX asset_watchers_dag ON asset_watchers (dag_id);
CREATE INDEX asset_watchers_dataset ON asset_watchers (dataset_id);
