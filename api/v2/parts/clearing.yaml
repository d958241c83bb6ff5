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
        '501': {$ref: '#/components/responses/NotBuilt'}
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
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    RunClear:
      type: object
      additionalProperties: false
      properties:
        dry_run: {type: boolean, default: true}
        only_failed: {type: boolean, default: false}
        only_new: {type: boolean, default: false, description: Only false is built.}
        run_on_latest_version: {type: boolean, nullable: true, description: 'Unless it is false, a run moves to the latest version.'}
        note: {$ref: '#/components/schemas/Note'}
    ClearedRun:
      description: The run, or for a dry run the task instances that would be cleared.
      anyOf: [{$ref: '#/components/schemas/DAGRun'}, {$ref: '#/components/schemas/TasksToClear'}]
    TasksToClear:
      type: object
      required: [task_instances, total_entries]
      properties:
        task_instances: {type: array, items: {$ref: '#/components/schemas/TaskInstance'}}
        total_entries: {type: integer}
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
        run_on_latest_version: {type: boolean, nullable: true, description: 'Unless it is false, a run moves to the latest version.'}
        prevent_running_task: {type: boolean, default: false, description: Only false is built.}
        note: {$ref: '#/components/schemas/Note'}
    TaskChoice:
      description: A task's id, or a list of that and a map index. All the tasks of one request must have the same indexes.
      x-go-type: json.RawMessage
