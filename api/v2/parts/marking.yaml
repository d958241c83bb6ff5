paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances:
    patch:
      operationId: bulk_task_instances
      x-counterpart: patch_task_instance
      x-wildcard: true
      tags: [TaskInstance]
      summary: 'Mark, annotate and delete task instances'
      description: 'With ~ for the DAG or the run, each task instance names its own.'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/BulkInstances'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/BulkAnswer'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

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
    delete:
      operationId: delete_task_instance
      x-counterpart: delete_dag_run
      x-event: api.delete_task_instance
      tags: [TaskInstance]
      summary: Delete a task instance of a run that has ended
      description: 'Its tries, logs and XComs go with it. If the run goes on again, as after a clear, the task runs afresh.'
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/NoAnswer'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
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

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskGroupInstances/{group_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/GroupId'}
    patch:
      operationId: patch_task_group_instances
      x-counterpart: patch_task_instance
      x-event: api.patch_task_group_instances
      tags: [TaskInstance]
      summary: 'Mark the task instances of a group, or change their note'
      description: 'It answers with the instances that it has marked, or without new_state with those of the group.'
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

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskGroupInstances/{group_id}/dry_run:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/GroupId'}
    patch:
      operationId: patch_task_group_instances_dry_run
      x-counterpart: patch_task_instance
      tags: [TaskInstance]
      summary: List what marking the task instances of a group would mark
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
  parameters:
    GroupId: {name: group_id, in: path, required: true, schema: {type: string}}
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
    NoAnswer: {type: object, nullable: true, description: It is null.}
    InstanceEntity:
      type: object
      additionalProperties: false
      required: [task_id]
      properties: &InstanceEntityProperties
        task_id: {type: string}
        map_index: {type: integer, nullable: true, description: 'Without it, every instance of the task.'}
        dag_id: {type: string, nullable: true, description: 'Without it, the DAG in the path.'}
        dag_run_id: {type: string, nullable: true, description: 'Without it, the run in the path.'}
        new_state: {type: string, enum: [success, failed, skipped]}
        note: {$ref: '#/components/schemas/Note'}
        include_upstream: {type: boolean, default: false}
        include_downstream: {type: boolean, default: false}
        include_past: {type: boolean, default: false}
        include_future: {type: boolean, default: false}
    BulkInstances:
      type: object
      x-go-type: json.RawMessage
      additionalProperties: false
      required: [actions]
      properties:
        actions:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [action, entities]
            properties:
              action: {$ref: '#/components/schemas/BulkVerb'}
              entities: {type: array, items: {$ref: '#/components/schemas/BulkInstance'}}
              action_on_existence: {$ref: '#/components/schemas/BulkOnExistence'}
              action_on_non_existence: {$ref: '#/components/schemas/BulkOnNonExistence'}
              update_mask: {$ref: '#/components/schemas/BulkUpdateMask'}
    BulkInstance:
      description: "An InstanceEntity, or for delete also a task's id as a string. That is why it has no type."
      additionalProperties: false
      required: [task_id]
      properties: *InstanceEntityProperties
