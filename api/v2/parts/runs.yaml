paths:
  /api/v2/dags/{dag_id}/dagRuns:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag_runs
      x-counterpart: get_dag_runs
      tags: [DagRun]
      summary: List runs
      description: 'The DAG may be ~, which stands for all.'
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: state, in: query, schema: {type: array, items: {$ref: '#/components/schemas/RunState'}}}
        - {name: run_type, in: query, schema: {type: array, items: {$ref: '#/components/schemas/RunType'}}}
        - {name: run_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {$ref: '#/components/parameters/RunAfterGte'}
        - {$ref: '#/components/parameters/RunAfterGt'}
        - {$ref: '#/components/parameters/RunAfterLte'}
        - {$ref: '#/components/parameters/RunAfterLt'}
        - {$ref: '#/components/parameters/LogicalDateGte'}
        - {$ref: '#/components/parameters/LogicalDateGt'}
        - {$ref: '#/components/parameters/LogicalDateLte'}
        - {$ref: '#/components/parameters/LogicalDateLt'}
        - {$ref: '#/components/parameters/StartDateGte'}
        - {$ref: '#/components/parameters/StartDateGt'}
        - {$ref: '#/components/parameters/StartDateLte'}
        - {$ref: '#/components/parameters/StartDateLt'}
        - {$ref: '#/components/parameters/EndDateGte'}
        - {$ref: '#/components/parameters/EndDateGt'}
        - {$ref: '#/components/parameters/EndDateLte'}
        - {$ref: '#/components/parameters/EndDateLt'}
        - {$ref: '#/components/parameters/UpdatedAtGte'}
        - {$ref: '#/components/parameters/UpdatedAtGt'}
        - {$ref: '#/components/parameters/UpdatedAtLte'}
        - {$ref: '#/components/parameters/UpdatedAtLt'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGRunCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    get:
      operationId: get_dag_run
      x-counterpart: get_dag_run
      tags: [DagRun]
      summary: Get a run
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGRun'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Cursor: {type: string, nullable: true, description: 'Always null, since pages are chosen by offset.'}
    DAGRun:
      type: object
      required: [dag_id, dag_display_name, dag_run_id, run_type, state, run_after, logical_date, data_interval_start,
        data_interval_end, queued_at, start_date, end_date, duration, last_scheduling_decision, triggered_by,
        triggering_user_name, conf, note, dag_versions, bundle_version, partition_key, partition_date]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        dag_run_id: {type: string}
        run_type: {$ref: '#/components/schemas/RunType'}
        state: {$ref: '#/components/schemas/RunState'}
        run_after: {type: string, format: date-time}
        logical_date: {type: string, format: date-time, nullable: true}
        data_interval_start: {type: string, format: date-time, nullable: true}
        data_interval_end: {type: string, format: date-time, nullable: true}
        queued_at: {type: string, format: date-time, nullable: true}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        duration: {type: number, format: double, nullable: true}
        last_scheduling_decision: {type: string, format: date-time, nullable: true}
        triggered_by: {type: string, nullable: true, description: 'One of rest_api, operator, timetable, asset and backfill.'}
        triggering_user_name: {type: string, nullable: true}
        conf: {$ref: '#/components/schemas/JSONObject'}
        note: {type: string, nullable: true}
        dag_versions: {type: array, items: {$ref: '#/components/schemas/DAGVersion'}, description: The one version that the run is on.}
        bundle_version: {type: string, nullable: true}
        partition_key: {type: string, nullable: true}
        partition_date: {type: string, format: date-time, nullable: true}
    DAGRunCollection:
      type: object
      required: [dag_runs, total_entries]
      properties:
        dag_runs: {type: array, items: {$ref: '#/components/schemas/DAGRun'}}
        total_entries: {type: integer}
        total_entries_limit: {type: integer, nullable: true}
        next_cursor: {$ref: '#/components/schemas/Cursor'}
        previous_cursor: {$ref: '#/components/schemas/Cursor'}
