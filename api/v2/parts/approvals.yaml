paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/hitlDetails:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    get:
      operationId: get_hitl_details
      x-counterpart: get_approvals
      tags: [TaskInstance]
      summary: List the questions that task instances have asked in their latest tries
      description: 'The DAG and the run may each be ~, which stands for all.'
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: task_id, in: query, schema: {type: string}}
        - {name: task_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: task_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: map_index, in: query, schema: {type: integer}}
        - {name: state, in: query, schema: {type: array, items: {$ref: '#/components/schemas/StateFilter'}}}
        - {name: response_received, in: query, schema: {type: boolean}}
        - {name: responded_by_user_id, in: query, schema: {type: array, items: {type: string}}}
        - {name: responded_by_user_name, in: query, schema: {type: array, items: {type: string}}}
        - {name: subject_search, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: body_search, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: created_at_gte, in: query, schema: {type: string, format: date-time}}
        - {name: created_at_gt, in: query, schema: {type: string, format: date-time}}
        - {name: created_at_lte, in: query, schema: {type: string, format: date-time}}
        - {name: created_at_lt, in: query, schema: {type: string, format: date-time}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/HITLDetailCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/hitlDetails:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
    get:
      operationId: get_hitl_detail
      x-counterpart: get_approval
      tags: [TaskInstance]
      summary: Get the question of a task instance, with its answer
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/HITLDetail'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: update_hitl_detail
      x-counterpart: answer_approval
      tags: [TaskInstance]
      summary: Answer the question of a task instance
      description: 'A question takes one answer. A later one gets 409, which names whoever was first.'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewHITLResponse'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/HITLResponse'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/hitlDetails/tries/{try_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
      - {name: try_number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: get_hitl_detail_try_detail
      x-counterpart: get_approval
      tags: [TaskInstance]
      summary: Get the question of one try, with its answer
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/HITLDetailOfTry'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    HITLUser:
      type: object
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string}
    HITLResponder:
      description: Null for a default that was taken when the time ran out.
      type: object
      nullable: true
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string}
    HITLQuestion:
      description: 'What a task has asked of a person, and the answer once there is one.'
      type: object
      required: [subject, body, options, defaults, multiple, params, assigned_users, created_at, response_received, responded_at,
        responded_by_user, chosen_options, params_input]
      properties:
        subject: {type: string}
        body: {type: string, nullable: true}
        options: {type: array, items: {type: string}}
        defaults: {type: array, nullable: true, items: {type: string}}
        multiple: {type: boolean}
        params: {$ref: '#/components/schemas/JSONObject'}
        assigned_users: {type: array, items: {$ref: '#/components/schemas/HITLUser'}}
        created_at: {type: string, format: date-time}
        response_received: {type: boolean}
        responded_at: {type: string, format: date-time, nullable: true}
        responded_by_user: {$ref: '#/components/schemas/HITLResponder'}
        chosen_options: {type: array, nullable: true, items: {type: string}}
        params_input: {$ref: '#/components/schemas/JSONObject'}
    HITLDetail:
      allOf:
        - {$ref: '#/components/schemas/HITLQuestion'}
        - {type: object, required: [task_instance], properties: {task_instance: {$ref: '#/components/schemas/TaskInstance'}}}
    HITLDetailOfTry:
      allOf:
        - {$ref: '#/components/schemas/HITLQuestion'}
        - {type: object, required: [task_instance], properties: {task_instance: {$ref: '#/components/schemas/Try'}}}
    HITLDetailCollection:
      type: object
      required: [hitl_details, total_entries]
      properties:
        hitl_details: {type: array, items: {$ref: '#/components/schemas/HITLDetail'}}
        total_entries: {type: integer}
    NewHITLResponse:
      type: object
      additionalProperties: false
      required: [chosen_options]
      properties:
        chosen_options: {type: array, minItems: 1, items: {type: string}}
        params_input: {$ref: '#/components/schemas/JSONObject'}
    HITLResponse:
      type: object
      required: [responded_by, responded_at, chosen_options, params_input]
      properties:
        responded_by: {$ref: '#/components/schemas/HITLUser'}
        responded_at: {type: string, format: date-time}
        chosen_options: {type: array, items: {type: string}}
        params_input: {$ref: '#/components/schemas/JSONObject'}
