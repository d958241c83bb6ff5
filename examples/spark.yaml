# Needs spark-submit where tasks run: `pip install pyspark` will do. Upload spark/squares.py with it, and add a connection:
#   baram connections add spark_default --conn-type spark --conn-host 'local[2]'
dag_id: spark
description: Submit a PySpark job.
tags: [example]
params:
  count: 100

tasks:
  - task_id: sum_squares
    operator: spark_submit
    application: spark/squares.py
    application_args: ["{{ params.count }}"]
    name: squares-{{ ds_nodash }}
    conf: {spark.ui.enabled: "false"}
    execution_timeout: 10m
