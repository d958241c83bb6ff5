paths:
  /api/v2/jobs:
    get:
      operationId: get_jobs
      x-counterpart: get_workers
      tags: [Installation]
      summary: List the parts of the server that Airflow runs as jobs
      description: >-
        There are three. The SchedulerJob and the DagProcessorJob are those of the replica that leads, and have no host, account or
        start if that is not the one which answers. The TriggererJob is that of the one which answers. Jobs that have ended are not
        kept.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {$ref: '#/components/parameters/StartDateGte'}
        - {$ref: '#/components/parameters/StartDateGt'}
        - {$ref: '#/components/parameters/StartDateLte'}
        - {$ref: '#/components/parameters/StartDateLt'}
        - {$ref: '#/components/parameters/EndDateGte'}
        - {$ref: '#/components/parameters/EndDateGt'}
        - {$ref: '#/components/parameters/EndDateLte'}
        - {$ref: '#/components/parameters/EndDateLt'}
        - {name: job_state, in: query, schema: {type: string}}
        - {name: job_type, in: query, schema: {type: string}}
        - {name: hostname, in: query, schema: {type: string}}
        - {name: executor_class, in: query, schema: {type: string}}
        - {name: is_alive, in: query, schema: {type: boolean}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/JobCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Job:
      type: object
      required: [id, job_type, state, start_date, end_date, latest_heartbeat, executor_class, hostname, unixname, dag_id, dag_display_name]
      properties:
        id: {type: integer}
        job_type: {type: string, enum: [SchedulerJob, TriggererJob, DagProcessorJob]}
        state: {type: string, enum: [running]}
        start_date: {type: string, format: date-time, nullable: true}
        end_date: {type: string, format: date-time, nullable: true}
        latest_heartbeat: {type: string, format: date-time, nullable: true}
        executor_class: {type: string, nullable: true}
        hostname: {type: string, nullable: true}
        unixname: {type: string, nullable: true}
        dag_id: {type: string, nullable: true}
        dag_display_name: {type: string, nullable: true}
    JobCollection:
      type: object
      required: [jobs, total_entries]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
        total_entries: {type: integer}
