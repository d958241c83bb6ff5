def task_policy(task):
    if task.task_id == "site":
        task.owner = "policy"
