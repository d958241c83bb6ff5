dag_id: review
task_groups: [{group_id: checks}]
tasks: [{task_id: ask, group: checks, operator: approval, subject: "Go on?"}]
