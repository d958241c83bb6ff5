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
        - {$ref: '#/components/parameters/PageCursor'}
        - {name: state, in: query, schema: {type: array, items: {type: string, enum: [queued, running, success, failed, none]}}}
        - name: run_type
          in: query
          schema:
            type: array
            items: {type: string, enum: [manual, scheduled, backfill, operator_triggered, asset_triggered, asset_materialization, none]}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: run_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: run_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: triggering_user_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: triggering_user_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: dag_version, in: query, schema: {type: array, items: {type: integer}}}
        - {name: duration_gte, in: query, schema: {type: number, format: double}}
        - {name: duration_gt, in: query, schema: {type: number, format: double}}
        - {name: duration_lte, in: query, schema: {type: number, format: double}}
        - {name: duration_lt, in: query, schema: {type: number, format: double}}
        - name: conf_contains
          in: query
          description: 'Text in the JSON of the conf, in the same case. % and _ are wildcards, and a space after : or , does not count.'
          schema: {type: string, maxLength: 1000}
        - name: consuming_asset_pattern
          in: query
          description: 'Text in the name or the URI of an asset whose event started the run, in any case.'
          schema: {type: string, maxLength: 1000}
        - name: bundle_version
          in: query
          description: No run has one.
          schema: {type: string}
        - name: partition_key_pattern
          in: query
          description: No run has a partition.
          schema: {type: string}
        - name: partition_key_prefix_pattern
          in: query
          description: No run has a partition.
          schema: {type: string}
        - name: partition_date_gte
          in: query
          description: 'It is refused, as for any DAG without partitions.'
          schema: {type: string}
        - name: partition_date_lte
          in: query
          description: 'It is refused, as for any DAG without partitions.'
          schema: {type: string}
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

  /api/v2/dags/{dag_id}/dagRuns/list:
    parameters:
      - {name: dag_id, in: path, required: true, schema: {type: string, enum: ['~']}}
    post:
      operationId: get_list_dag_runs_batch
      x-counterpart: get_dag_runs_batch
      x-wildcard: true
      tags: [DagRun]
      summary: List the runs of several DAGs
      description: A start or an end that has not come is outside every bound.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DAGRunQuery'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGRunCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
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
  parameters:
    PageCursor:
      name: cursor
      in: query
      description: >-
        It takes the place of offset. Send an empty one for the first page, and then the next_cursor or previous_cursor of an
        answer, with the same order_by.
      schema: {type: string, maxLength: 16000}
  schemas:
    Cursor: {type: string, nullable: true, description: 'Null if there is no such page, or if this one was chosen by its offset.'}
    TotalLimit:
      type: integer
      nullable: true
      description: 'Where total_entries stops counting, in a page that was chosen by a cursor. With null, total_entries is exact.'
    DAGRunQuery:
      type: object
      additionalProperties: false
      properties:
        dag_ids: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        states:
          type: array
          items: {type: string, nullable: true, enum: [queued, running, success, failed, null]}
          nullable: true
        conf_contains: {type: string, maxLength: 1000, nullable: true}
        run_after_gte: {type: string, format: date-time, nullable: true}
        run_after_gt: {type: string, format: date-time, nullable: true}
        run_after_lte: {type: string, format: date-time, nullable: true}
        run_after_lt: {type: string, format: date-time, nullable: true}
        logical_date_gte: {type: string, format: date-time, nullable: true}
        logical_date_gt: {type: string, format: date-time, nullable: true}
        logical_date_lte: {type: string, format: date-time, nullable: true}
        logical_date_lt: {type: string, format: date-time, nullable: true}
        start_date_gte: {type: string, format: date-time, nullable: true}
        start_date_gt: {type: string, format: date-time, nullable: true}
        start_date_lte: {type: string, format: date-time, nullable: true}
        start_date_lt: {type: string, format: date-time, nullable: true}
        end_date_gte: {type: string, format: date-time, nullable: true}
        end_date_gt: {type: string, format: date-time, nullable: true}
        end_date_lte: {type: string, format: date-time, nullable: true}
        end_date_lt: {type: string, format: date-time, nullable: true}
        duration_gte: {type: number, format: double, nullable: true}
        duration_gt: {type: number, format: double, nullable: true}
        duration_lte: {type: number, format: double, nullable: true}
        duration_lt: {type: number, format: double, nullable: true}
        order_by: {type: string, nullable: true}
        page_offset: {type: integer, minimum: 0, default: 0}
        page_limit: {type: integer, minimum: 0, default: 100, description: A larger one than the setting max_page_rows is cut to that.}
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
        total_entries_limit: {$ref: '#/components/schemas/TotalLimit'}
        next_cursor: {$ref: '#/components/schemas/Cursor'}
        previous_cursor: {$ref: '#/components/schemas/Cursor'}
