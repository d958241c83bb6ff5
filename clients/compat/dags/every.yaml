dag_id: every
schedule: {every: 3d}
start_date: 2026-01-01
is_paused_upon_creation: true
tasks: [{task_id: tick, operator: empty}]
