paths:
  /api/v2/dags/{dag_id}/dagRuns/{dag_run_id}/upstreamAssetEvents:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/DagRunId'}
    get:
      operationId: get_upstream_asset_events
      x-counterpart: get_upstream_dataset_events
      tags: [DagRun]
      summary: List the events that started a run
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetEventCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets:
    get:
      operationId: get_assets
      x-counterpart: get_datasets
      tags: [Asset]
      summary: List assets
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: uri_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: uri_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: dag_ids, in: query, schema: {type: array, items: {type: string}}}
        - {name: only_active, in: query, description: Leave out those that no DAG names any longer., schema: {type: boolean, default: true}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/aliases:
    get:
      operationId: get_asset_aliases
      x-counterpart: get_datasets
      tags: [Asset]
      summary: List aliases
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetAliasCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/aliases/{asset_alias_id}:
    parameters:
      - {name: asset_alias_id, in: path, required: true, schema: {type: integer, format: int64}}
    get:
      operationId: get_asset_alias
      x-counterpart: get_dataset
      tags: [Asset]
      summary: Get an alias
      responses:
        '200':
          description: An AssetAlias. Airflow's document gives this answer no schema.
          content: {application/json: {schema: {type: object, x-go-type: AssetAlias}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/events:
    get:
      operationId: get_asset_events
      x-counterpart: get_dataset_events
      tags: [Asset]
      summary: List the events of assets
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: asset_id, in: query, schema: {type: integer, format: int64}}
        - {name: source_dag_id, in: query, schema: {type: string}}
        - {name: source_run_id, in: query, schema: {type: string}}
        - {name: source_task_id, in: query, schema: {type: string}}
        - {name: source_map_index, in: query, schema: {type: integer}}
        - {name: name_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: name_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {$ref: '#/components/parameters/TimestampGte'}
        - {$ref: '#/components/parameters/TimestampGt'}
        - {$ref: '#/components/parameters/TimestampLte'}
        - {$ref: '#/components/parameters/TimestampLt'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetEventCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    post:
      operationId: create_asset_event
      x-counterpart: create_dataset_event
      tags: [Asset]
      summary: Announce that an asset has changed
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewAssetEvent'}}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AssetEvent'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        '501': {$ref: '#/components/responses/NotBuilt'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/{asset_id}:
    parameters:
      - {$ref: '#/components/parameters/AssetId'}
    get:
      operationId: get_asset
      x-counterpart: get_dataset
      tags: [Asset]
      summary: Get an asset
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/Asset'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/assets/{asset_id}/materialize:
    parameters:
      - {$ref: '#/components/parameters/AssetId'}
    post:
      operationId: materialize_asset
      x-counterpart: post_dag_run
      tags: [Asset]
      summary: Trigger the one DAG that updates an asset
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Materialization'}}}}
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

  /api/v2/assets/{asset_id}/queuedEvents:
    parameters:
      - {$ref: '#/components/parameters/AssetId'}
    get:
      operationId: get_asset_queued_events
      x-counterpart: get_dataset_queued_events
      tags: [Asset]
      summary: List an asset's queued events
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/QueuedEventCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_asset_queued_events
      x-counterpart: delete_dataset_queued_events
      tags: [Asset]
      summary: Drop an asset's queued events
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/assets/queuedEvents:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag_asset_queued_events
      x-counterpart: get_dag_dataset_queued_events
      tags: [Asset]
      summary: List a DAG's queued events
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/QueuedEventCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_dag_asset_queued_events
      x-counterpart: delete_dag_dataset_queued_events
      tags: [Asset]
      summary: Drop a DAG's queued events
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/assets/{asset_id}/queuedEvents:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {$ref: '#/components/parameters/AssetId'}
    get:
      operationId: get_dag_asset_queued_event
      x-counterpart: get_dag_dataset_queued_event
      tags: [Asset]
      summary: Get a DAG's queued event for an asset
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/QueuedEvent'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: delete_dag_asset_queued_event
      x-counterpart: delete_dag_dataset_queued_event
      tags: [Asset]
      summary: Drop a DAG's queued event for an asset
      parameters:
        - {$ref: '#/components/parameters/Before'}
      responses:
        '204': {description: Done.}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Asset:
      type: object
      required: [id, name, uri, group, extra, created_at, updated_at, scheduled_dags, producing_tasks, consuming_tasks, aliases,
        watchers, last_asset_event]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        uri: {type: string}
        group: {type: string}
        extra: {$ref: '#/components/schemas/JSONObject'}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        scheduled_dags: {type: array, items: {$ref: '#/components/schemas/DAGReference'}}
        producing_tasks: {type: array, items: {$ref: '#/components/schemas/TaskReference'}}
        consuming_tasks: {type: array, items: {$ref: '#/components/schemas/TaskReference'}}
        aliases: {type: array, items: {$ref: '#/components/schemas/AssetAlias'}}
        watchers: {type: array, items: {$ref: '#/components/schemas/AssetWatcher'}}
        last_asset_event: {$ref: '#/components/schemas/LastAssetEvent'}
    DAGReference:
      type: object
      required: [dag_id, created_at, updated_at]
      properties:
        dag_id: {type: string}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    TaskReference:
      type: object
      required: [dag_id, task_id, created_at, updated_at]
      properties:
        dag_id: {type: string}
        task_id: {type: string}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
    AssetAlias:
      type: object
      required: [id, name, group]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        group: {type: string}
    AssetAliasCollection:
      type: object
      required: [asset_aliases, total_entries]
      properties:
        asset_aliases: {type: array, items: {$ref: '#/components/schemas/AssetAlias'}}
        total_entries: {type: integer}
    AssetWatcher:
      type: object
      required: [name, trigger_id, created_date]
      properties:
        name: {type: string}
        trigger_id: {type: integer, format: int64}
        created_date: {type: string, format: date-time}
    LastAssetEvent:
      type: object
      required: [id, timestamp]
      properties:
        id: {type: integer, format: int64, nullable: true}
        timestamp: {type: string, format: date-time, nullable: true}
    AssetCollection:
      type: object
      required: [assets, total_entries]
      properties:
        assets: {type: array, items: {$ref: '#/components/schemas/Asset'}}
        total_entries: {type: integer}
    AssetEvent:
      type: object
      required: [id, asset_id, name, uri, group, extra, timestamp, source_dag_id, source_run_id, source_task_id, source_map_index,
        created_dagruns, partition_key]
      properties:
        id: {type: integer, format: int64}
        asset_id: {type: integer, format: int64}
        name: {type: string}
        uri: {type: string}
        group: {type: string}
        extra: {$ref: '#/components/schemas/JSONObject'}
        timestamp: {type: string, format: date-time}
        source_dag_id: {type: string, nullable: true}
        source_run_id: {type: string, nullable: true}
        source_task_id: {type: string, nullable: true}
        source_map_index: {type: integer}
        created_dagruns: {type: array, items: {$ref: '#/components/schemas/TriggeredRun'}}
        partition_key: {type: string, nullable: true}
    TriggeredRun:
      type: object
      required: [dag_id, run_id, state, logical_date, data_interval_start, data_interval_end, start_date, end_date, partition_key,
        triggering]
      properties:
        dag_id: {type: string}
        run_id: {type: string}
        state: {$ref: '#/components/schemas/RunState'}
        logical_date: {type: string, format: date-time, nullable: true}
        data_interval_start: {type: string, format: date-time, nullable: true}
        data_interval_end: {type: string, format: date-time, nullable: true}
        start_date: {type: string, format: date-time, description: 'For a run that is still queued, when it was made.'}
        end_date: {type: string, format: date-time, nullable: true}
        partition_key: {type: string, nullable: true}
        triggering: {type: boolean, description: The event is the last of those that the run took.}
    AssetEventCollection:
      type: object
      required: [asset_events, total_entries]
      properties:
        asset_events: {type: array, items: {$ref: '#/components/schemas/AssetEvent'}}
        total_entries: {type: integer}
    NewAssetEvent:
      description: 'Baram has no teams, so access_control must be null.'
      type: object
      additionalProperties: false
      required: [asset_id]
      properties:
        asset_id: {type: integer, format: int64}
        extra: {$ref: '#/components/schemas/JSONObject'}
        partition_key: {$ref: '#/components/schemas/Unbuilt'}
        access_control: {$ref: '#/components/schemas/JSONObject'}
    QueuedEvent:
      type: object
      required: [dag_id, dag_display_name, asset_id, created_at]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        asset_id: {type: integer, format: int64}
        created_at: {type: string, format: date-time}
    QueuedEventCollection:
      type: object
      required: [queued_events, total_entries]
      properties:
        queued_events: {type: array, items: {$ref: '#/components/schemas/QueuedEvent'}}
        total_entries: {type: integer}
