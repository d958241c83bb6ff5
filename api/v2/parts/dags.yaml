paths:
  /api/v2/dags:
    get:
      operationId: get_dags
      x-counterpart: get_dags
      tags: [DAG]
      summary: List DAGs
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: tags_match_mode, in: query, schema: {type: string, enum: [any, all], default: any}}
        - {name: paused, in: query, schema: {type: boolean}}
        - {name: exclude_stale, in: query, schema: {type: boolean, default: true}}
        - {name: bundle_name, in: query, schema: {type: string}}
        - {name: last_dag_run_state, in: query, schema: {$ref: '#/components/schemas/RunState'}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag
      x-counterpart: get_dag
      tags: [DAG]
      summary: Get a DAG
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAG'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: patch_dag
      x-counterpart: patch_dag
      tags: [DAG]
      summary: Pause or unpause a DAG
      parameters:
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DAGPatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAG'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_dag
      x-counterpart: delete_dag
      tags: [DAG]
      summary: Delete a DAG and all its history
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    DAG:
      type: object
      required: [dag_id, dag_display_name, description, owners, tags, is_paused, is_stale, has_import_errors, bundle_name,
        bundle_version, fileloc, relative_fileloc, file_token, last_parsed_time, last_parse_duration, last_expired,
        timetable_summary, timetable_description, timetable_periodic, timetable_partitioned, is_backfillable, allowed_run_types,
        max_active_tasks, max_active_runs, max_consecutive_failed_dag_runs, has_task_concurrency_limits, next_dagrun_logical_date,
        next_dagrun_data_interval_start, next_dagrun_data_interval_end, next_dagrun_run_after]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        description: {type: string, nullable: true}
        owners: {type: array, items: {type: string}}
        tags: {type: array, items: {$ref: '#/components/schemas/Tag'}}
        is_paused: {type: boolean}
        is_stale: {type: boolean, description: Its file has been removed from its bundle.}
        has_import_errors: {type: boolean}
        bundle_name: {type: string, nullable: true}
        bundle_version: {type: string, nullable: true}
        fileloc: {type: string}
        relative_fileloc: {type: string, nullable: true}
        file_token: {type: string}
        last_parsed_time: {type: string, format: date-time, nullable: true}
        last_parse_duration: {type: number, format: double, nullable: true}
        last_expired: {type: string, format: date-time, nullable: true}
        timetable_summary: {type: string, nullable: true}
        timetable_description: {type: string, nullable: true}
        timetable_periodic: {type: boolean}
        timetable_partitioned: {type: boolean}
        is_backfillable: {type: boolean}
        allowed_run_types: {type: array, items: {$ref: '#/components/schemas/RunType'}, nullable: true}
        max_active_tasks: {type: integer}
        max_active_runs: {type: integer}
        max_consecutive_failed_dag_runs: {type: integer}
        has_task_concurrency_limits: {type: boolean}
        next_dagrun_logical_date: {type: string, format: date-time, nullable: true}
        next_dagrun_data_interval_start: {type: string, format: date-time, nullable: true}
        next_dagrun_data_interval_end: {type: string, format: date-time, nullable: true}
        next_dagrun_run_after: {type: string, format: date-time, nullable: true}
    Tag:
      type: object
      required: [name, dag_id, dag_display_name]
      properties:
        name: {type: string}
        dag_id: {type: string}
        dag_display_name: {type: string}
    DAGCollection:
      type: object
      required: [dags, total_entries]
      properties:
        dags: {type: array, items: {$ref: '#/components/schemas/DAG'}}
        total_entries: {type: integer}
    DAGPatch:
      type: object
      additionalProperties: false
      required: [is_paused]
      properties:
        is_paused: {type: boolean}
    DAGVersion:
      type: object
      required: [id, version_number, dag_id, dag_display_name, bundle_name, bundle_version, bundle_url, created_at]
      properties:
        id: {type: string, format: uuid}
        version_number: {type: integer}
        dag_id: {type: string}
        dag_display_name: {type: string}
        bundle_name: {type: string, nullable: true}
        bundle_version: {type: string, nullable: true}
        bundle_url: {type: string, nullable: true}
        created_at: {type: string, format: date-time}
