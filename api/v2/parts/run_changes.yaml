paths:
  /api/v2/dags/{dag_id}/dagRuns:
    post:
      operationId: trigger_dag_run
      x-counterpart: post_dag_run
      tags: [DagRun]
      summary: Trigger a run
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Trigger'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGRun'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: bulk_dag_runs
      x-counterpart: delete_dag_run
      x-wildcard: true
      tags: [DagRun]
      summary: 'Mark, annotate and delete runs'
      description: 'With ~ for the DAG, each run names its own.'
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/BulkRuns'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/BulkAnswer'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}:
    patch:
      operationId: patch_dag_run
      x-counterpart: update_dag_run_state
      tags: [DagRun]
      summary: Change a run's state or note
      parameters:
        - {$ref: '#/components/parameters/UpdateMask'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/DAGRunPatch'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGRun'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_dag_run
      x-counterpart: delete_dag_run
      tags: [DagRun]
      summary: Delete a run that is not running
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Trigger:
      description: A null logical_date asks for a run without one.
      type: object
      additionalProperties: false
      required: [logical_date]
      properties: &TriggerProperties
        dag_run_id: {type: string, nullable: true}
        logical_date: {type: string, format: date-time, nullable: true}
        data_interval_start: {type: string, format: date-time, nullable: true}
        data_interval_end: {type: string, format: date-time, nullable: true}
        run_after: {type: string, format: date-time, nullable: true, description: 'The run stays queued until then. Without it, now.'}
        conf: {$ref: '#/components/schemas/JSONObject'}
        note: {$ref: '#/components/schemas/Note'}
        partition_key: {$ref: '#/components/schemas/Unbuilt'}
    DAGRunPatch:
      type: object
      additionalProperties: false
      properties:
        state: {type: string, nullable: true, enum: [queued, success, failed, null]}
        note: {$ref: '#/components/schemas/Note'}
    RunEntity:
      type: object
      additionalProperties: false
      required: [dag_run_id]
      properties: &RunEntityProperties
        dag_run_id: {type: string}
        dag_id: {type: string, nullable: true, description: 'Without it, the DAG in the path.'}
        state: {type: string, nullable: true, enum: [queued, success, failed, null]}
        note: {$ref: '#/components/schemas/Note'}
    BulkRuns:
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
              entities: {type: array, items: {$ref: '#/components/schemas/BulkRun'}}
              action_on_existence: {$ref: '#/components/schemas/BulkOnExistence'}
              action_on_non_existence: {$ref: '#/components/schemas/BulkOnNonExistence'}
              update_mask: {$ref: '#/components/schemas/BulkUpdateMask'}
    BulkRun:
      description: "A RunEntity, or for delete also a run's id as a string. That is why it has no type."
      additionalProperties: false
      required: [dag_run_id]
      properties: *RunEntityProperties
    Materialization:
      type: object
      additionalProperties: false
      properties: *TriggerProperties
