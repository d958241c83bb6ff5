-- A run gains the time at which it is due, and may lack a logical date and a data interval.
ALTER TABLE dag_runs ADD COLUMN run_after $TIME;
ALTER TABLE dag_runs ADD COLUMN clear_number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dag_runs ADD COLUMN triggering_user $KEY NOT NULL DEFAULT '';

-- only: postgres
ALTER TABLE dag_runs ALTER COLUMN logical_date DROP NOT NULL,
    ALTER COLUMN data_interval_start DROP NOT NULL, ALTER COLUMN data_interval_end DROP NOT NULL;

-- only: mysql
ALTER TABLE dag_runs MODIFY logical_date $TIME NULL, MODIFY data_interval_start $TIME NULL, MODIFY data_interval_end $TIME NULL;

-- SQLite cannot change a column, and to replace the table would delete every row that refers to it. So the columns are replaced.
-- only: sqlite
DROP INDEX dag_runs_logical_date;
-- only: sqlite
ALTER TABLE dag_runs RENAME COLUMN logical_date TO old_date;
-- only: sqlite
ALTER TABLE dag_runs RENAME COLUMN data_interval_start TO old_start;
-- only: sqlite
ALTER TABLE dag_runs RENAME COLUMN data_interval_end TO old_end;
-- only: sqlite
ALTER TABLE dag_runs ADD COLUMN logical_date $TIME;
-- only: sqlite
ALTER TABLE dag_runs ADD COLUMN data_interval_start $TIME;
-- only: sqlite
ALTER TABLE dag_runs ADD COLUMN data_interval_end $TIME;
-- only: sqlite
UPDATE dag_runs SET logical_date = old_date, data_interval_start = old_start, data_interval_end = old_end;
-- only: sqlite
ALTER TABLE dag_runs DROP COLUMN old_date;
-- only: sqlite
ALTER TABLE dag_runs DROP COLUMN old_start;
-- only: sqlite
ALTER TABLE dag_runs DROP COLUMN old_end;
-- only: sqlite
CREATE UNIQUE INDEX dag_runs_logical_date ON dag_runs (dag_id, logical_date);

UPDATE dag_runs SET run_after = CASE WHEN run_type IN ('scheduled', 'backfill') THEN data_interval_end ELSE logical_date END
WHERE run_after IS NULL;
ALTER TABLE dag_runs ADD COLUMN effective_date $TIME GENERATED ALWAYS AS (COALESCE(logical_date, run_after)) $GENERATED;
CREATE INDEX dag_runs_run_after ON dag_runs (dag_id, run_after);
CREATE INDEX dag_runs_effective_date ON dag_runs (dag_id, effective_date);

ALTER TABLE dags ADD COLUMN last_run_after $TIME;
ALTER TABLE dags ADD COLUMN next_run_after $TIME;
UPDATE dags SET next_run_after = next_interval_end;

ALTER TABLE backfill_intervals ADD COLUMN run_after $TIME;
