paths:
  /api/v2/eventLogs:
    get:
      operationId: get_event_logs
      x-counterpart: get_event_logs
      tags: [Installation]
      summary: List the audit log
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: dag_id, in: query, schema: {type: string}}
        - {name: task_id, in: query, schema: {type: string}}
        - {name: run_id, in: query, schema: {type: string}}
        - {name: owner, in: query, schema: {type: string}}
        - {name: event, in: query, schema: {type: string}}
        - {name: map_index, in: query, schema: {type: integer}}
        - {name: try_number, in: query, schema: {type: integer}}
        - {name: included_events, in: query, schema: {type: array, items: {type: string}}}
        - {name: excluded_events, in: query, schema: {type: array, items: {type: string}}}
        - {name: before, in: query, schema: {type: string, format: date-time}}
        - {name: after, in: query, schema: {type: string, format: date-time}}
        - {name: dag_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: dag_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: task_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: task_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: run_id_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: run_id_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: owner_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: owner_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: event_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: event_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/EventLogCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/eventLogs/{event_log_id}:
    get:
      operationId: get_event_log
      x-counterpart: get_event_log
      tags: [Installation]
      summary: Get an entry of the audit log
      parameters:
        - {name: event_log_id, in: path, required: true, schema: {type: integer, format: int64}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/EventLog'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    EventLog:
      type: object
      required: [event_log_id, when, event, owner, extra, dag_id, run_id, task_id, map_index, try_number, logical_date,
        dag_display_name, task_display_name]
      properties:
        event_log_id: {type: integer, format: int64}
        when: {type: string, format: date-time}
        event: {type: string}
        owner: {type: string, nullable: true}
        extra: {type: string, nullable: true}
        dag_id: {type: string, nullable: true}
        run_id: {type: string, nullable: true}
        task_id: {type: string, nullable: true}
        map_index: {type: integer, nullable: true}
        try_number: {type: integer, nullable: true}
        logical_date: {type: string, format: date-time, nullable: true, description: No entry has one.}
        dag_display_name: {type: string, nullable: true, description: In the DAG's present version.}
        task_display_name: {type: string, nullable: true, description: In the DAG's present version.}
    EventLogCollection:
      type: object
      required: [event_logs, total_entries]
      properties:
        event_logs: {type: array, items: {$ref: '#/components/schemas/EventLog'}}
        total_entries: {type: integer}
