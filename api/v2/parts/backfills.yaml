paths:
  /api/v2/backfills:
    get:
      operationId: list_backfills
      x-counterpart: get_backfills
      tags: [Backfill]
      summary: List a DAG's backfills
      parameters:
        - {name: dag_id, in: query, required: true, schema: {type: string}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/BackfillCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    post:
      operationId: create_backfill
      x-counterpart: post_backfill
      tags: [Backfill]
      summary: Start a backfill
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/BackfillRequest'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Backfill'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/backfills/dry_run:
    post:
      operationId: create_backfill_dry_run
      x-counterpart: post_backfill
      tags: [Backfill]
      summary: List the dates that a backfill would run
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/BackfillRequest'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/BackfillDates'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/backfills/{backfill_id}:
    parameters:
      - {$ref: '#/components/parameters/BackfillId'}
    get:
      operationId: get_backfill
      x-counterpart: get_backfill
      tags: [Backfill]
      summary: Get a backfill
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Backfill'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/backfills/{backfill_id}/pause:
    parameters:
      - {$ref: '#/components/parameters/BackfillId'}
    put:
      operationId: pause_backfill
      x-counterpart: pause_backfill
      tags: [Backfill]
      summary: Have a backfill start no more runs for now
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Backfill'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/backfills/{backfill_id}/unpause:
    parameters:
      - {$ref: '#/components/parameters/BackfillId'}
    put:
      operationId: unpause_backfill
      x-counterpart: resume_backfill
      tags: [Backfill]
      summary: Have a paused backfill go on
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Backfill'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/backfills/{backfill_id}/cancel:
    parameters:
      - {$ref: '#/components/parameters/BackfillId'}
    put:
      operationId: cancel_backfill
      x-counterpart: cancel_backfill
      tags: [Backfill]
      summary: 'End a backfill, and leave its running runs to finish'
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Backfill'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  parameters:
    BackfillId: {name: backfill_id, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
  schemas:
    BackfillRequest:
      type: object
      additionalProperties: false
      required: [dag_id, from_date, to_date]
      properties:
        dag_id: {type: string}
        from_date: {$ref: '#/components/schemas/BackfillBound'}
        to_date: {$ref: '#/components/schemas/BackfillBound'}
        run_backwards: {type: boolean, default: false}
        dag_run_conf: {$ref: '#/components/schemas/JSONObject'}
        reprocess_behavior: {$ref: '#/components/schemas/Reprocessing'}
        max_active_runs: {type: integer, default: 10}
        run_on_latest_version:
          type: boolean
          nullable: true
          description: 'Unless it is false, a run that is reprocessed moves to the latest version.'
    BackfillBound:
      type: string
      description: 'A logical date. A time without an offset is in UTC, and a day alone is its midnight.'
      example: '2026-01-31T06:00:00Z'
    Reprocessing:
      type: string
      description: 'Which finished runs are cleared: none, the failed ones, or with completed all.'
      enum: [none, failed, completed]
    Backfill:
      type: object
      required: [id, dag_id, dag_display_name, from_date, to_date, dag_run_conf, is_paused, reprocess_behavior, max_active_runs,
        created_at, updated_at, completed_at]
      properties:
        id: {type: integer, format: int64}
        dag_id: {type: string}
        dag_display_name: {type: string}
        from_date: {type: string, format: date-time}
        to_date: {type: string, format: date-time}
        dag_run_conf: {$ref: '#/components/schemas/JSONObject'}
        is_paused: {type: boolean, description: It is true of a cancelled backfill too.}
        reprocess_behavior: {$ref: '#/components/schemas/Reprocessing'}
        max_active_runs: {type: integer}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        completed_at: {type: string, format: date-time, nullable: true}
    BackfillCollection:
      type: object
      required: [backfills, total_entries]
      properties:
        backfills: {type: array, items: {$ref: '#/components/schemas/Backfill'}}
        total_entries: {type: integer}
    BackfillDates:
      type: object
      required: [backfills, total_entries]
      properties:
        backfills: {type: array, items: {$ref: '#/components/schemas/BackfillDate'}}
        total_entries: {type: integer}
    BackfillDate:
      type: object
      required: [logical_date, partition_key, partition_date]
      properties:
        logical_date: {type: string, format: date-time}
        partition_key: {type: string, nullable: true}
        partition_date: {type: string, format: date-time, nullable: true}
