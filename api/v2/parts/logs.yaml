paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{try_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_log
      x-counterpart: get_log
      tags: [TaskInstance]
      summary: Read the log of a try
      description: >-
        With Accept: application/x-ndjson, the answer has a line for each message that there is so far. While the try goes on, its
        header Airflow-Continuation-Token has the token.
      parameters:
        - {name: try_number, in: path, required: true, schema: {type: integer, minimum: 0}}
        - {name: map_index, in: query, schema: {type: integer, default: -1}}
        - name: full_content
          in: query
          description: 'Give all that there is so far, and not a page of a few megabytes at most.'
          schema: {type: boolean, default: false}
        - {name: token, in: query, description: Read on from where an earlier answer stopped., schema: {type: string}}
      responses:
        '200':
          description: OK.
          content:
            application/json: {schema: {$ref: '#/components/schemas/LogPage'}}
            application/x-ndjson: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/externalLogUrl/{try_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_external_log_url
      x-counterpart: get_log
      tags: [TaskInstance]
      summary: Ask where an outside service shows a log
      description: 'Baram sends logs to no such service, so the answer is 400, as from an Airflow that keeps its logs in files.'
      parameters:
        - {name: try_number, in: path, required: true, schema: {type: integer, minimum: 1}}
        - {name: map_index, in: query, schema: {type: integer, default: -1}}
      responses:
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    LogPage:
      type: object
      required: [content, continuation_token]
      properties:
        content: {type: array, items: {$ref: '#/components/schemas/LogMessage'}}
        continuation_token: {type: string, nullable: true, description: 'The token to read on with, or null at the end of the log.'}
    LogMessage:
      type: object
      description: >-
        One line of a log. What a task has merely printed has only an event. A line from a logger also has a timestamp and a level,
        and from Python's a filename and a lineno.
      required: [event]
      additionalProperties: true
      properties:
        event: {type: string}
        timestamp: {type: string, format: date-time}
