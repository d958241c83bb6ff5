paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/clear:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    post:
      operationId: clear_dag_run
      x-counterpart: clear_dag_run
      tags: [DagRun]
      summary: Clear a run
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/RunClear'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ClearedRun'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/clearTaskInstances:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    post:
      operationId: post_clear_task_instances
      x-counterpart: post_clear_task_instances
      tags: [TaskInstance]
      summary: 'Clear task instances, so that they run again'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceClear'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/clearDagRuns:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    post:
      operationId: clear_dag_runs
      x-counterpart: clear_dag_run
      x-wildcard: true
      tags: [DagRun]
      summary: Clear several runs
      description: 'With ~ for the DAG, each run names its own. All must exist. Each clear has its own entry in the audit log.'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/RunsClear'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ClearedRuns'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/clearPartitions:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    post:
      operationId: clear_dag_run_partitions
      x-counterpart: clear_dag_run
      tags: [DagRun]
      summary: Take away the partitions of runs, and perhaps clear their tasks
      description: 'Baram has no partitions, so only run_id together with clear_task_instances changes anything.'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/PartitionsClear'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ClearedPartitions'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    RunClear:
      type: object
      additionalProperties: false
      properties:
        dry_run: {type: boolean, default: true}
        only_failed: {type: boolean, default: false}
        only_new: &OnlyNew {type: boolean, default: false, description: Run only the tasks of the latest version that the run lacks.}
        run_on_latest_version: &OnLatest
          type: boolean
          nullable: true
          description: 'Unless it is false, a run moves to the latest version.'
        note: {$ref: '#/components/schemas/Note'}
    RunsClear:
      description: 'It has either dag_runs, or a partition_key, or partition dates. No run has a partition.'
      type: object
      additionalProperties: false
      properties:
        dag_runs: {type: array, items: {$ref: '#/components/schemas/RunEntity'}}
        partition_key: {type: string, nullable: true}
        partition_date_start: {type: string, format: date-time, nullable: true}
        partition_date_end: {type: string, format: date-time, nullable: true}
        dry_run: {type: boolean, default: true}
        only_failed: {type: boolean, default: false}
        only_new: *OnlyNew
        run_on_latest_version: *OnLatest
        note: {$ref: '#/components/schemas/Note'}
    ClearedRuns:
      description: The runs, or for a dry run the task instances that would be cleared.
      anyOf: [{$ref: '#/components/schemas/DAGRunCollection'}, {$ref: '#/components/schemas/TasksToClear'}]
    PartitionsClear:
      description: 'It has either a run_id, or a partition_key, or partition dates.'
      type: object
      additionalProperties: false
      properties:
        run_id: {type: string, nullable: true}
        partition_key: {type: string, nullable: true}
        partition_date_start: {type: string, format: date-time, nullable: true}
        partition_date_end: {type: string, format: date-time, nullable: true}
        clear_task_instances: {type: boolean, default: false}
        dry_run: {type: boolean, default: true}
    ClearedPartitions:
      type: object
      required: [dag_runs_cleared, task_instances_cleared, dry_run]
      properties:
        dag_runs_cleared: {type: integer, description: 'How many runs have lost a partition, which is always 0.'}
        task_instances_cleared: {type: integer}
        dry_run: {type: boolean}
    ClearedRun:
      description: The run, or for a dry run the task instances that would be cleared.
      anyOf: [{$ref: '#/components/schemas/DAGRun'}, {$ref: '#/components/schemas/TasksToClear'}]
    TasksToClear:
      type: object
      required: [task_instances, total_entries]
      properties:
        task_instances: {type: array, items: {$ref: '#/components/schemas/TaskToClear'}}
        total_entries: {type: integer}
    TaskToClear:
      anyOf: [{$ref: '#/components/schemas/TaskInstance'}, {$ref: '#/components/schemas/NewTask'}]
    NewTask:
      description: A task that only_new would add to a run.
      type: object
      required: [task_id, task_display_name]
      properties:
        task_id: {type: string}
        task_display_name: {type: string, description: 'As in Airflow, it is the id here.'}
    TaskInstanceClear:
      type: object
      additionalProperties: false
      properties:
        dry_run: {type: boolean, default: true}
        dag_run_id: {type: string, nullable: true}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        task_ids: {type: array, items: {$ref: '#/components/schemas/TaskChoice'}, nullable: true, minItems: 1}
        only_failed: {type: boolean, default: true}
        only_running: {type: boolean, default: false}
        reset_dag_runs: {type: boolean, default: true}
        include_upstream: {type: boolean, default: false}
        include_downstream: {type: boolean, default: false}
        include_past: {type: boolean, default: false}
        include_future: {type: boolean, default: false}
        run_on_latest_version: *OnLatest
        prevent_running_task: {type: boolean, default: false, description: Refuse a clear that would stop a running task.}
        note: {$ref: '#/components/schemas/Note'}
    TaskChoice:
      description: A task's id, or a list of that and a map index.
      x-go-type: json.RawMessage
