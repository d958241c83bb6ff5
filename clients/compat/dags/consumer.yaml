dag_id: consumer
schedule: {datasets: {all: ["store://bucket/orders", "store://bucket/refunds"]}}
tasks: [{task_id: consume, operator: empty}]
