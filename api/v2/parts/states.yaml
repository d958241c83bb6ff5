paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/state-store:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
    get:
      operationId: list_task_state_store
      x-counterpart: get_xcom_entry
      tags: [StateStore]
      summary: List the values of a task instance
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskStateCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: clear_task_state_store
      x-counterpart: delete_xcom_entry
      x-event: api.clear_task_state_store
      tags: [StateStore]
      summary: Delete every value of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
        - {name: all_map_indices, in: query, schema: {type: boolean, default: false}}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/state-store/{key}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
      - {$ref: '#/components/parameters/TaskId'}
      - {$ref: '#/components/parameters/StateKey'}
    get:
      operationId: get_task_state_store
      x-counterpart: get_xcom_entry
      tags: [StateStore]
      summary: Get a value of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/TaskStateEntry'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    put:
      operationId: set_task_state_store
      x-counterpart: post_xcom_entry
      x-event: api.set_task_state_store
      tags: [StateStore]
      summary: Set a value of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewTaskState'}}}}
      responses:
        '204': {description: Done.}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    patch:
      operationId: patch_task_state_store
      x-counterpart: patch_xcom_entry
      x-event: api.patch_task_state_store
      tags: [StateStore]
      summary: 'Change a value, and keep its expiry'
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/StateValue'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/JSONValue'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_task_state_store
      x-counterpart: delete_xcom_entry
      x-event: api.delete_task_state_store
      tags: [StateStore]
      summary: Delete a value of a task instance
      parameters:
        - {$ref: '#/components/parameters/WhichIndex'}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/{asset_id}/state-store:
    parameters:
      - {$ref: '#/components/parameters/AssetId'}
    get:
      operationId: list_asset_state_store
      x-counterpart: get_dataset
      tags: [StateStore]
      summary: List the values of an asset
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetStateCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: clear_asset_state_store
      x-counterpart: delete_dataset_queued_events
      x-event: api.clear_asset_state_store
      tags: [StateStore]
      summary: Delete every value of an asset
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/{asset_id}/state-store/{key}:
    parameters:
      - {$ref: '#/components/parameters/AssetId'}
      - {$ref: '#/components/parameters/StateKey'}
    get:
      operationId: get_asset_state_store
      x-counterpart: get_dataset
      tags: [StateStore]
      summary: Get a value of an asset
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetStateEntry'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    put:
      operationId: set_asset_state_store
      x-counterpart: patch_xcom_entry
      x-event: api.set_asset_state_store
      tags: [StateStore]
      summary: Set a value of an asset
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/StateValue'}}}}
      responses:
        '204': {description: Done.}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_asset_state_store
      x-counterpart: delete_dataset_queued_events
      x-event: api.delete_asset_state_store
      tags: [StateStore]
      summary: Delete a value of an asset
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  parameters:
    StateKey: {name: key, in: path, required: true, schema: {type: string}}

  schemas:
    TaskStateEntry:
      type: object
      required: [key, value, updated_at, expires_at]
      properties:
        key: {type: string}
        value: {$ref: '#/components/schemas/JSONValue'}
        updated_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, nullable: true, description: The value stays until its run is deleted all the same.}
    TaskStateCollection:
      type: object
      required: [task_state_store, total_entries]
      properties:
        task_state_store: {type: array, items: {$ref: '#/components/schemas/TaskStateEntry'}}
        total_entries: {type: integer}
    NewTaskState:
      type: object
      additionalProperties: false
      required: [value]
      properties:
        value: {$ref: '#/components/schemas/JSONValue'}
        expires_at:
          type: string
          nullable: true
          default: default
          description: 'A time, null for never, or default for 30 days from now.'
          x-go-type: json.RawMessage
          x-go-type-skip-optional-pointer: true
    StateValue:
      type: object
      additionalProperties: false
      required: [value]
      properties:
        value: {$ref: '#/components/schemas/JSONValue'}
    AssetStateEntry:
      type: object
      required: [key, value, updated_at, last_updated_by]
      properties:
        key: {type: string}
        value: {$ref: '#/components/schemas/JSONValue'}
        updated_at: {type: string, format: date-time}
        last_updated_by: {$ref: '#/components/schemas/StateWriter'}
    StateWriter:
      type: object
      required: [kind, dag_id, run_id, task_id, map_index]
      properties:
        kind: {type: string, enum: [task, watcher, api]}
        dag_id: {type: string, nullable: true}
        run_id: {type: string, nullable: true}
        task_id: {type: string, nullable: true}
        map_index: {type: integer, nullable: true}
    AssetStateCollection:
      type: object
      required: [asset_state_store, total_entries]
      properties:
        asset_state_store: {type: array, items: {$ref: '#/components/schemas/AssetStateEntry'}}
        total_entries: {type: integer}
