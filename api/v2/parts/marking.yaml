paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}:
    patch:
      operationId: patch_task_instance
      x-counterpart: patch_task_instance
      tags: [TaskInstance]
      summary: 'Mark a task instance, or change its note'
      description: It answers with the instances that the path names.
      parameters:
        - {$ref: '#/components/parameters/OnlyIndex'}
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstancePatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/dry_run:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    patch:
      operationId: patch_task_instance_dry_run
      x-counterpart: patch_task_instance
      tags: [TaskInstance]
      summary: List what marking a task instance would mark
      parameters:
        - {$ref: '#/components/parameters/OnlyIndex'}
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstancePatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}:
    patch:
      operationId: patch_task_instance_by_map_index
      x-counterpart: patch_mapped_task_instance
      tags: [TaskInstance]
      summary: 'Mark one instance of a mapped task, or change its note'
      description: It answers with the instances that the path names.
      parameters:
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstancePatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/{map_index}/dry_run:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/MapIndex'}
    patch:
      operationId: patch_task_instance_dry_run_by_map_index
      x-counterpart: patch_mapped_task_instance
      tags: [TaskInstance]
      summary: List what marking one instance of a mapped task would mark
      parameters:
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstancePatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskInstanceCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    TaskInstancePatch:
      type: object
      additionalProperties: false
      properties:
        new_state: {type: string, enum: [success, failed, skipped]}
        note: {$ref: '#/components/schemas/Note'}
        include_upstream: {type: boolean, default: false}
        include_downstream: {type: boolean, default: false}
        include_past: {type: boolean, default: false}
        include_future: {type: boolean, default: false}
