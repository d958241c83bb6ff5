paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/wait:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    get:
      operationId: wait_dag_run_until_finished
      x-counterpart: wait_dag_run
      tags: [DagRun]
      summary: 'Follow a run to its end, and get the values of its tasks'
      description: >-
        Each line is a JSON object with the run's state. The last comes as soon as the run ends, and has results if any task that
        was asked for has a value. A stream that stops before then was cut off. A client that prefers JSON gets no Content-Type.
      parameters:
        - name: interval
          in: query
          required: true
          description: 'The seconds between two lines. Less than 0.05 counts as that, and more than a day as a day.'
          schema: {type: number, format: double, minimum: 0, exclusiveMinimum: true}
        - name: result
          in: query
          description: 'The tasks whose return values are wanted. Without it, those that the DAG names as its results.'
          schema: {type: array, items: {type: string}}
      responses:
        '200': {description: OK., content: {application/x-ndjson: {schema: {type: string}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
