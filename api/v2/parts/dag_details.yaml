paths:
  /api/v2/dags/{dag_id}/details:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag_details
      x-counterpart: get_dag_details
      tags: [DAG]
      summary: Get a DAG with all its settings
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGDetails'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/tasks:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_tasks
      x-counterpart: get_tasks
      tags: [DAG]
      summary: List the tasks of a DAG's latest version
      parameters:
        - name: order_by
          in: query
          description: 'One property, with - to reverse it. A wrong one is answered with the right ones.'
          schema: {type: string, default: task_id}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/tasks/{task_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_task
      x-counterpart: get_task
      tags: [DAG]
      summary: Get a task of a DAG's latest version
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    DAGDetails:
      allOf:
        - {$ref: '#/components/schemas/DAG'}
        - {$ref: '#/components/schemas/DAGSettings'}
    DAGSettings:
      type: object
      required: [catchup, concurrency, dag_run_timeout, asset_expression, doc_md, start_date, end_date, timezone, is_paused_upon_creation,
        params, render_template_as_native_obj, template_search_path, last_parsed, latest_dag_version, active_runs_count, is_favorite,
        default_args, owner_links, rerun_with_latest_version]
      properties:
        catchup: {type: boolean}
        concurrency: {type: integer, description: The same as max_active_tasks.}
        dag_run_timeout: {type: string, nullable: true, description: 'In ISO 8601, such as PT1H30M.'}
        asset_expression: {type: object, additionalProperties: true, nullable: true, x-go-type-skip-optional-pointer: true}
        doc_md: {type: string, nullable: true}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        timezone: {type: string}
        is_paused_upon_creation: {type: boolean, nullable: true}
        params: {$ref: '#/components/schemas/JSONObject'}
        render_template_as_native_obj: {type: boolean}
        template_search_path: {type: array, items: {type: string}, nullable: true}
        last_parsed: {type: string, format: date-time, nullable: true}
        latest_dag_version: {$ref: '#/components/schemas/DAGVersion'}
        active_runs_count: {type: integer, description: How many runs are running. Queued ones do not count.}
        is_favorite: {type: boolean}
        default_args: {$ref: '#/components/schemas/JSONObject'}
        owner_links: {$ref: '#/components/schemas/JSONObject'}
        rerun_with_latest_version: {type: boolean, nullable: true}
    Task:
      type: object
      required: [task_id, task_display_name, owner, doc_md, operator_name, class_ref, is_mapped, template_fields, params, start_date,
        end_date, trigger_rule, depends_on_past, wait_for_downstream, downstream_task_ids, retries, retry_delay,
        retry_exponential_backoff, execution_timeout, queue, pool, pool_slots, priority_weight, weight_rule, ui_color, ui_fgcolor,
        extra_links]
      properties:
        task_id: {type: string}
        task_display_name: {type: string}
        owner: {type: string}
        doc_md: {type: string, nullable: true}
        operator_name: {type: string}
        class_ref: {type: object, additionalProperties: {type: string}, description: It has module_path and class_name.}
        is_mapped: {type: boolean, description: The task itself expands. It is false for one that is only in a mapped group.}
        template_fields: {type: array, items: {type: string}}
        params: {$ref: '#/components/schemas/JSONObject'}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        trigger_rule: {type: string}
        depends_on_past: {type: boolean}
        wait_for_downstream: {type: boolean}
        downstream_task_ids: {type: array, items: {type: string}}
        retries: {type: integer}
        retry_delay: {$ref: '#/components/schemas/TimeDelta'}
        retry_exponential_backoff: {type: number, format: double, description: 'The factor by which the delay grows, or 0.'}
        execution_timeout: {$ref: '#/components/schemas/TimeDelta'}
        queue: {type: string}
        pool: {type: string}
        pool_slots: {type: integer}
        priority_weight: {type: integer}
        weight_rule: {type: string}
        ui_color: {type: string, nullable: true}
        ui_fgcolor: {type: string, nullable: true}
        extra_links: {type: array, items: {type: string}}
    TimeDelta:
      type: object
      nullable: true
      required: [__type, days, seconds, microseconds]
      properties:
        __type: {type: string, x-go-name: Type}
        days: {type: integer}
        seconds: {type: integer}
        microseconds: {type: integer}
    TaskCollection:
      type: object
      required: [tasks, total_entries]
      properties:
        tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
        total_entries: {type: integer}
