-- The run of a DAG that was made last is found without reading its others.
CREATE INDEX dag_runs_newest ON dag_runs (dag_id, id);
