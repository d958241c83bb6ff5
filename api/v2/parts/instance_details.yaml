paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/dependencies:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_task_instance_dependencies
      x-counterpart: get_task_instance_dependencies
      tags: [TaskInstance]
      summary: Say what holds a task instance back
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Dependencies'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/dependencies:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
    get:
      operationId: get_task_instance_dependencies_by_map_index
      x-counterpart: get_mapped_task_instance_dependencies
      tags: [TaskInstance]
      summary: Say what holds one instance of a mapped task back
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Dependencies'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/links:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: get_extra_links
      x-counterpart: get_extra_links
      tags: [TaskInstance]
      summary: Get the links of a task instance's operator
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
        - {name: try_number, in: query, schema: {type: integer}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ExtraLinks'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Dependencies:
      type: object
      required: [dependencies]
      properties:
        dependencies: {type: array, items: {$ref: '#/components/schemas/Dependency'}}
    Dependency:
      type: object
      required: [name, reason]
      properties:
        name: {type: string}
        reason: {type: string}
    ExtraLinks:
      type: object
      required: [extra_links, total_entries]
      properties:
        extra_links: {type: object, additionalProperties: {type: string, nullable: true}, description: Addresses by name.}
        total_entries: {type: integer}
