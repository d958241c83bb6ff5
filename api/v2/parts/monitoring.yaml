paths:
  /api/v2/version:
    get:
      operationId: get_version
      x-counterpart: get_version
      tags: [Monitoring]
      summary: Report the version
      security: []
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/VersionInfo'}}}}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/monitor/health:
    get:
      operationId: get_health
      x-counterpart: get_health
      tags: [Monitoring]
      summary: Report the health of each component
      description: The status is 200 even when a component is unhealthy.
      security: []
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/HealthInfo'}}}}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    VersionInfo:
      type: object
      required: [version, git_version]
      properties:
        version: {type: string, description: 'The release of Airflow whose API this is, with +baram.'}
        git_version: {type: string, nullable: true}
    HealthInfo:
      description: 'The triggerer and the DAG processor are parts of the server that live with its scheduler, and have its heartbeat.'
      type: object
      required: [metadatabase, scheduler, triggerer, dag_processor]
      properties:
        metadatabase: {$ref: '#/components/schemas/DatabaseHealth'}
        scheduler: {$ref: '#/components/schemas/SchedulerHealth'}
        triggerer: {$ref: '#/components/schemas/TriggererHealth'}
        dag_processor: {$ref: '#/components/schemas/ProcessorHealth'}
    DatabaseHealth:
      type: object
      required: [status]
      properties:
        status: {type: string, nullable: true}
    SchedulerHealth:
      type: object
      required: [status, latest_scheduler_heartbeat]
      properties:
        status: {type: string, nullable: true}
        latest_scheduler_heartbeat: {type: string, format: date-time, nullable: true}
    TriggererHealth:
      type: object
      required: [status, latest_triggerer_heartbeat]
      properties:
        status: {type: string, nullable: true}
        latest_triggerer_heartbeat: {type: string, format: date-time, nullable: true}
    ProcessorHealth:
      type: object
      required: [status, latest_dag_processor_heartbeat]
      properties:
        status: {type: string, nullable: true}
        latest_dag_processor_heartbeat: {type: string, format: date-time, nullable: true}
