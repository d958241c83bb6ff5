paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/xcomEntries:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_xcom_entries
      x-counterpart: get_xcom_entries
      tags: [XCom]
      summary: 'List XComs, without their values'
      description: 'The DAG, the run and the task may each be ~, which stands for all.'
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: xcom_key, in: query, schema: {type: string}}
        - {name: map_index, in: query, schema: {type: integer, minimum: -1}}
        - {name: map_index_filter, in: query, schema: {type: integer}}
        - {name: xcom_key_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: xcom_key_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: dag_display_name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_display_name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: run_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: run_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: task_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: task_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {$ref: '#/components/parameters/RunAfterGte'}
        - {$ref: '#/components/parameters/RunAfterGt'}
        - {$ref: '#/components/parameters/RunAfterLte'}
        - {$ref: '#/components/parameters/RunAfterLt'}
        - {$ref: '#/components/parameters/LogicalDateGte'}
        - {$ref: '#/components/parameters/LogicalDateGt'}
        - {$ref: '#/components/parameters/LogicalDateLte'}
        - {$ref: '#/components/parameters/LogicalDateLt'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/XComCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    post:
      operationId: create_xcom_entry
      x-counterpart: post_xcom_entry
      tags: [XCom]
      summary: Create an XCom
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewXCom'}}}}
      responses:
        '201': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/XComEntry'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/xcomEntries/{xcom_key}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/XcomKey'}
    get:
      operationId: get_xcom_entry
      x-counterpart: get_xcom_entry
      tags: [XCom]
      summary: Get an XCom
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
        - {name: stringify, in: query, description: Give the value as Python prints it., schema: {type: boolean, default: false}}
        - name: deserialize
          in: query
          description: 'Read a text that holds JSON, and describe in a text each Python object that JSON lacks. No class is loaded.'
          schema: {type: boolean, default: false}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/XComEntry'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: update_xcom_entry
      x-counterpart: patch_xcom_entry
      tags: [XCom]
      summary: Change an XCom's value
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/XComPatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/XComEntry'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_xcom_entry
      x-counterpart: delete_xcom_entry
      tags: [XCom]
      summary: Delete an XCom
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    XCom:
      type: object
      required: [dag_id, dag_display_name, run_id, task_id, task_display_name, map_index, key, timestamp, logical_date, run_after]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        run_id: {type: string}
        task_id: {type: string}
        task_display_name: {type: string}
        map_index: {type: integer}
        key: {type: string}
        timestamp: {type: string, format: date-time}
        logical_date: {type: string, format: date-time, nullable: true}
        run_after: {type: string, format: date-time}
    XComEntry:
      allOf:
        - {$ref: '#/components/schemas/XCom'}
        - type: object
          required: [value]
          properties:
            value: {$ref: '#/components/schemas/JSONValue'}
    XComCollection:
      type: object
      required: [xcom_entries, total_entries]
      properties:
        xcom_entries: {type: array, items: {$ref: '#/components/schemas/XCom'}}
        total_entries: {type: integer}
    NewXCom:
      type: object
      additionalProperties: false
      required: [key, value]
      properties:
        key: {type: string}
        value: {$ref: '#/components/schemas/JSONValue'}
        map_index: {type: integer, default: -1}
    XComPatch:
      type: object
      additionalProperties: false
      required: [value]
      properties:
        value: {$ref: '#/components/schemas/JSONValue'}
        map_index: {type: integer, default: -1}
