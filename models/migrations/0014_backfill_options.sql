-- What a backfill does to the runs that it reprocesses: whether they stay on their version, and whether they lose their conf.
ALTER TABLE backfills ADD COLUMN keeps_version BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE backfills ADD COLUMN empties_conf BOOLEAN NOT NULL DEFAULT FALSE;
