dag_id: cron
schedule: "0 6 * * *"
start_date: 2026-01-01
is_paused_upon_creation: true
tasks: [{task_id: tick, operator: empty}]
