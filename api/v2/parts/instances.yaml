paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    get:
      operationId: get_task_instances
      x-counterpart: get_task_instances
      tags: [TaskInstance]
      summary: List task instances
      description: 'The run, or the DAG and the run, may be ~, which stands for all.'
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: state, in: query, schema: {type: array, items: {$ref: '#/components/schemas/StateFilter'}}}
        - {name: pool, in: query, schema: {type: array, items: {type: string}}}
        - {name: queue, in: query, schema: {type: array, items: {type: string}}}
        - {name: executor, in: query, schema: {type: array, items: {type: string}}}
        - {name: map_index, in: query, schema: {type: array, items: {type: integer}}}
        - {name: try_number, in: query, schema: {type: array, items: {type: integer}}}
        - {name: version_number, in: query, schema: {type: array, items: {type: integer}}}
        - {name: operator, in: query, schema: {type: array, items: {type: string}}}
        - {name: pool_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: pool_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: queue_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: queue_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: operator_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: operator_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: rendered_map_index_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: rendered_map_index_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: duration_gte, in: query, schema: {type: number, format: double}}
        - {name: duration_gt, in: query, schema: {type: number, format: double}}
        - {name: duration_lte, in: query, schema: {type: number, format: double}}
        - {name: duration_lt, in: query, schema: {type: number, format: double}}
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
        - {name: task_id, in: query, schema: {type: string}}
        - name: task_group_id
          in: query
          description: 'The tasks of a group, and of those within it. It needs a DAG in the path.'
          schema: {type: string}
        - {name: task_display_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: task_display_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: run_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: run_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {$ref: '#/components/parameters/PageCursor'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/list:
    parameters:
      - {name: dag_id, in: path, required: true, schema: {type: string, enum: ['~']}}
      - {name: dag_run_id, in: path, required: true, schema: {type: string, enum: ['~']}}
    post:
      operationId: get_task_instances_batch
      x-counterpart: get_task_instances_batch
      x-wildcard: true
      tags: [TaskInstance]
      summary: List the task instances of several DAGs or runs
      description: A start or an end that has not come is outside every bound.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceQuery'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/listMapped:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_mapped_task_instances
      x-counterpart: get_mapped_task_instances
      tags: [TaskInstance]
      summary: List the instances of a mapped task
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: state, in: query, schema: {type: array, items: {$ref: '#/components/schemas/StateFilter'}}}
        - {name: pool, in: query, schema: {type: array, items: {type: string}}}
        - {name: queue, in: query, schema: {type: array, items: {type: string}}}
        - {name: executor, in: query, schema: {type: array, items: {type: string}}}
        - {name: map_index, in: query, schema: {type: array, items: {type: integer}}}
        - {name: try_number, in: query, schema: {type: array, items: {type: integer}}}
        - {name: version_number, in: query, schema: {type: array, items: {type: integer}}}
        - {name: operator, in: query, schema: {type: array, items: {type: string}}}
        - {name: pool_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: pool_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: queue_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: queue_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: operator_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: operator_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: rendered_map_index_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: rendered_map_index_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: duration_gte, in: query, schema: {type: number, format: double}}
        - {name: duration_gt, in: query, schema: {type: number, format: double}}
        - {name: duration_lte, in: query, schema: {type: number, format: double}}
        - {name: duration_lt, in: query, schema: {type: number, format: double}}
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
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_task_instance
      x-counterpart: get_task_instance
      tags: [TaskInstance]
      summary: Get a task instance
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstance'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/tries:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_task_instance_tries
      x-counterpart: get_task_instance_tries
      tags: [TaskInstance]
      summary: List the tries of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TryCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/tries/{task_try_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/TaskTryNumber'}
    get:
      operationId: get_task_instance_try_details
      x-counterpart: get_task_instance_try_details
      tags: [TaskInstance]
      summary: Get one try of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Try'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
    get:
      operationId: get_mapped_task_instance
      x-counterpart: get_mapped_task_instance
      tags: [TaskInstance]
      summary: Get one instance of a mapped task
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstance'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/tries:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
    get:
      operationId: get_mapped_task_instance_tries
      x-counterpart: get_mapped_task_instance_tries
      tags: [TaskInstance]
      summary: List the tries of one instance of a mapped task
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TryCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/tries/{task_try_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
      - {$ref: '#/components/parameters/TaskTryNumber'}
    get:
      operationId: get_mapped_task_instance_try_details
      x-counterpart: get_mapped_task_instance_try_details
      tags: [TaskInstance]
      summary: Get one try of one instance of a mapped task
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Try'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    TaskInstanceQuery:
      type: object
      additionalProperties: false
      properties:
        dag_ids: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        dag_run_ids: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        task_ids: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        pool: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        queue: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        executor: {type: array, items: {type: string}, maxItems: 1000, nullable: true}
        state:
          type: array
          items:
            type: string
            nullable: true
            enum: [scheduled, queued, running, restarting, deferred, awaiting_input, up_for_retry, up_for_reschedule, success, failed,
              upstream_failed, skipped, removed, null]
          nullable: true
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
    Try:
      description: One try of a task instance.
      type: object
      required: [dag_id, dag_display_name, dag_run_id, task_id, task_display_name, map_index, state, try_number, max_tries,
        scheduled_when, queued_when, start_date, end_date, duration, operator, operator_name, pool, pool_slots, queue,
        priority_weight, executor, executor_config, hostname, unixname, pid, dag_version]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        dag_run_id: {type: string}
        task_id: {type: string}
        task_display_name: {type: string}
        map_index: {type: integer}
        state: {type: string, nullable: true}
        try_number: {type: integer}
        max_tries: {type: integer}
        scheduled_when: {type: string, format: date-time, nullable: true}
        queued_when: {type: string, format: date-time, nullable: true}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        duration: {type: number, format: double, nullable: true}
        operator: {type: string, nullable: true}
        operator_name: {type: string, nullable: true}
        pool: {type: string}
        pool_slots: {type: integer}
        queue: {type: string, nullable: true}
        priority_weight: {type: integer, nullable: true}
        executor: {type: string, nullable: true}
        executor_config: {type: string}
        hostname: {type: string, nullable: true}
        unixname: {type: string, nullable: true}
        pid: {type: integer, nullable: true}
        dag_version: {$ref: '#/components/schemas/DAGVersion'}
    TryCollection:
      type: object
      required: [task_instances, total_entries]
      properties:
        task_instances: {type: array, items: {$ref: '#/components/schemas/Try'}}
        total_entries: {type: integer}
    InstanceDetails:
      description: What a task instance has beside its latest try.
      type: object
      required: [id, logical_date, run_after, note, rendered_map_index, rendered_fields, trigger, triggerer_job]
      properties:
        id: {type: string, format: uuid}
        logical_date: {type: string, format: date-time, nullable: true}
        run_after: {type: string, format: date-time}
        note: {type: string, nullable: true}
        rendered_map_index: {type: string, nullable: true}
        rendered_fields: {$ref: '#/components/schemas/JSONObject'}
        trigger: {$ref: '#/components/schemas/TaskTrigger'}
        triggerer_job: {$ref: '#/components/schemas/JSONObject'}
    TaskTrigger:
      description: What a deferred task waits for.
      type: object
      nullable: true
      required: [id, classpath, kwargs, created_date, queue, triggerer_id]
      properties:
        id: {type: integer}
        classpath: {type: string}
        kwargs: {type: string, description: 'Always {}, since the arguments may be secret.'}
        created_date: {type: string, format: date-time}
        queue: {type: string, nullable: true}
        triggerer_id: {type: integer, nullable: true}
    TaskInstance:
      allOf: [{$ref: '#/components/schemas/Try'}, {$ref: '#/components/schemas/InstanceDetails'}]
    TaskInstanceCollection:
      type: object
      required: [task_instances, total_entries]
      properties:
        task_instances: {type: array, items: {$ref: '#/components/schemas/TaskInstance'}}
        total_entries: {type: integer}
        total_entries_limit: {$ref: '#/components/schemas/TotalLimit'}
        next_cursor: {$ref: '#/components/schemas/Cursor'}
        previous_cursor: {$ref: '#/components/schemas/Cursor'}
