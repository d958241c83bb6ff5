-- Finds a key among all of a run's tasks, which each instance of a large mapping may ask for.
CREATE INDEX xcoms_by_key ON xcoms (run_pk, xcom_key, task_id, map_index) $PARTIAL xcom_key <> 'return_value';
