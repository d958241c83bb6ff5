paths:
  /api/v2/dags:
    get:
      operationId: get_dags
      x-counterpart: get_dags
      tags: [DAG]
      summary: List DAGs
      description: The filters and orders that name a run look only at the one that was made last.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: tags_match_mode, in: query, schema: {type: string, enum: [any, all], default: any}}
        - {$ref: '#/components/parameters/DagOwners'}
        - {name: paused, in: query, schema: {type: boolean}}
        - {name: exclude_stale, in: query, schema: {type: boolean, default: true}}
        - {name: dag_display_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_display_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: bundle_name, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/DagBundleVersion'}
        - {name: has_import_errors, in: query, schema: {type: boolean}}
        - name: is_favorite
          in: query
          description: 'Baram keeps no favourites, so true matches no DAG.'
          schema: {type: boolean}
        - name: timetable_type
          in: query
          description: 'Airflow''s class for the schedule, such as CronTriggerTimetable, or the dotted name of a custom one.'
          schema: {type: array, items: {type: string}}
        - name: has_asset_schedule
          in: query
          description: References and aliases in a schedule do not count.
          schema: {type: boolean}
        - name: asset_dependency
          in: query
          description: 'A part of the name or the URI of an asset in the schedule, in any case.'
          schema: {type: string, maxLength: 3000}
        - {name: last_dag_run_state, in: query, schema: {$ref: '#/components/schemas/RunState'}}
        - name: dag_run_state
          in: query
          description: none stands for a DAG without runs.
          schema: {type: array, items: {type: string, enum: [none, queued, running, success, failed]}}
        - {name: dag_run_start_date_gte, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_start_date_gt, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_start_date_lte, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_start_date_lt, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_end_date_gte, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_end_date_gt, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_end_date_lte, in: query, schema: {type: string, format: date-time}}
        - {name: dag_run_end_date_lt, in: query, schema: {type: string, format: date-time}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: patch_dags
      x-counterpart: patch_dags
      tags: [DAG]
      summary: Pause or unpause DAGs
      description: >-
        It changes every DAG that matches, and returns one page of them. Without dag_id_pattern or dag_id_prefix_pattern none matches.
        The pattern ~ matches all.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/UpdateMask'}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: tags_match_mode, in: query, schema: {type: string, enum: [any, all], default: any}}
        - {$ref: '#/components/parameters/DagOwners'}
        - {name: paused, in: query, schema: {type: boolean}}
        - {name: exclude_stale, in: query, schema: {type: boolean, default: true}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DAGPatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dagTags:
    get:
      operationId: get_dag_tags
      x-counterpart: get_dags
      tags: [DAG]
      summary: List the tags of active DAGs
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: tag_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: tag_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TagCollection'}}}}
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

  /api/v2/dags/{dag_id}/favorite:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    post:
      operationId: favorite_dag
      x-counterpart: get_dag
      tags: [DAG]
      summary: Make a DAG a favourite
      description: 'Baram keeps no favourites, and answers 501.'
      responses:
        '204': {description: Never given.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/unfavorite:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    post:
      operationId: unfavorite_dag
      x-counterpart: get_dag
      tags: [DAG]
      summary: Take a DAG out of the favourites
      description: 'Baram keeps no favourites, and answers 501.'
      responses:
        '204': {description: Never given.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}

components:
  parameters:
    DagOwners:
      name: owners
      in: query
      description: 'Parts of the names of owners, in any case. One must match.'
      schema: {type: array, items: {type: string}}
    DagBundleVersion:
      name: bundle_version
      in: query
      description: 'Baram''s bundles have no versions, so any value matches nothing.'
      schema: {type: string}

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
    TagCollection:
      type: object
      required: [tags, total_entries]
      properties:
        tags: {type: array, items: {type: string}}
        total_entries: {type: integer}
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
