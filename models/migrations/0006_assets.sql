-- A dataset becomes an asset. The server fills normal_uri, and gives each that as its name.
ALTER TABLE datasets ADD COLUMN normal_uri $URI NOT NULL DEFAULT '';
ALTER TABLE datasets ADD COLUMN name $URI NOT NULL DEFAULT '';
ALTER TABLE datasets ADD COLUMN asset_group $URI NOT NULL DEFAULT 'asset';
ALTER TABLE datasets ADD COLUMN extra $TEXT;
CREATE INDEX datasets_normal_uri ON datasets (normal_uri);
CREATE INDEX datasets_name ON datasets (name);

CREATE TABLE asset_inlets (
    dag_id $KEY NOT NULL,
    task_id $KEY NOT NULL,
    dataset_id BIGINT NOT NULL,
    created_at $TIME NOT NULL,
    PRIMARY KEY (dag_id, task_id, dataset_id),
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE,
    FOREIGN KEY (dataset_id) REFERENCES datasets (id)
) $CLUSTERED;
CREATE INDEX asset_inlets_dataset ON asset_inlets (dataset_id);

CREATE TABLE schedule_references (
    id $ID,
    dag_id $KEY NOT NULL,
    kind $WORD NOT NULL,
    target $URI NOT NULL,
    FOREIGN KEY (dag_id) REFERENCES dags (dag_id) ON DELETE CASCADE
);
CREATE INDEX schedule_references_dag ON schedule_references (dag_id);
CREATE INDEX schedule_references_target ON schedule_references (target);

CREATE TABLE asset_aliases (
    id $ID,
    name $URI NOT NULL,
    asset_group $URI NOT NULL
);
CREATE UNIQUE INDEX asset_aliases_name ON asset_aliases (name);

CREATE TABLE alias_assets (
    alias_id BIGINT NOT NULL,
    dataset_id BIGINT NOT NULL,
    PRIMARY KEY (alias_id, dataset_id),
    FOREIGN KEY (alias_id) REFERENCES asset_aliases (id),
    FOREIGN KEY (dataset_id) REFERENCES datasets (id)
) $CLUSTERED;
CREATE INDEX alias_assets_dataset ON alias_assets (dataset_id);

CREATE TABLE alias_events (
    alias_id BIGINT NOT NULL,
    event_id BIGINT NOT NULL,
    PRIMARY KEY (alias_id, event_id),
    FOREIGN KEY (alias_id) REFERENCES asset_aliases (id),
    FOREIGN KEY (event_id) REFERENCES dataset_events (id) ON DELETE CASCADE
) $CLUSTERED;
CREATE INDEX alias_events_event ON alias_events (event_id);
