-- The newest runs and task instances of all DAGs are found without sorting the rest.
CREATE INDEX dag_runs_by_run_after ON dag_runs (run_after);
CREATE INDEX dag_runs_by_state_run_after ON dag_runs (state, run_after);
CREATE INDEX task_instances_start_date ON task_instances (start_date);
