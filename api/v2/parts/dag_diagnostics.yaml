paths:
  /api/v2/dagStats:
    get:
      operationId: get_dag_stats
      x-counterpart: get_dag_stats
      tags: [DAG]
      summary: Count the runs of DAGs by state
      description: A DAG without runs is left out.
      parameters:
        - {name: dag_ids, in: query, schema: {type: array, items: {type: string}}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGStatsCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dagWarnings:
    get:
      operationId: list_dag_warnings
      x-counterpart: get_dag_warnings
      tags: [DAG]
      summary: List warnings about DAGs
      description: Only those of a type that Airflow has. /api/v1 lists all.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: dag_id, in: query, schema: {type: string}}
        - {name: warning_type, in: query, schema: {$ref: '#/components/schemas/WarningType'}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGWarningCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/importErrors:
    get:
      operationId: get_import_errors
      x-counterpart: get_import_errors
      tags: [DAG]
      summary: List the files that fail to load
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: filename, in: query, schema: {type: string}}
        - {name: filename_pattern, in: query, schema: {$ref: '#/components/schemas/Pattern'}}
        - {name: filename_prefix_pattern, in: query, schema: {$ref: '#/components/schemas/Prefix'}}
        - {name: bundle_name, in: query, schema: {type: string}}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ImportErrorCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/importErrors/{import_error_id}:
    parameters:
      - {name: import_error_id, in: path, required: true, schema: {type: integer, format: int64}}
    get:
      operationId: get_import_error
      x-counterpart: get_import_error
      tags: [DAG]
      summary: Get an import error
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ImportError'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    DAGStats:
      type: object
      required: [dag_id, dag_display_name, stats]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        stats: {type: array, items: {$ref: '#/components/schemas/RunCount'}}
    RunCount:
      type: object
      required: [state, count]
      properties:
        state: {$ref: '#/components/schemas/RunState'}
        count: {type: integer}
    DAGStatsCollection:
      type: object
      required: [dags, total_entries]
      properties:
        dags: {type: array, items: {$ref: '#/components/schemas/DAGStats'}}
        total_entries: {type: integer}
    WarningType: {type: string, enum: [asset conflict, non-existent pool, runtime varying value]}
    DAGWarning:
      type: object
      required: [dag_id, dag_display_name, warning_type, message, timestamp]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        warning_type: {$ref: '#/components/schemas/WarningType'}
        message: {type: string}
        timestamp: {type: string, format: date-time}
    DAGWarningCollection:
      type: object
      required: [dag_warnings, total_entries]
      properties:
        dag_warnings: {type: array, items: {$ref: '#/components/schemas/DAGWarning'}}
        total_entries: {type: integer}
    ImportError:
      type: object
      required: [import_error_id, bundle_name, filename, stack_trace, timestamp]
      properties:
        import_error_id: {type: integer, format: int64}
        bundle_name: {type: string}
        filename: {type: string}
        stack_trace: {type: string}
        timestamp: {type: string, format: date-time}
    ImportErrorCollection:
      type: object
      required: [import_errors, total_entries]
      properties:
        import_errors: {type: array, items: {$ref: '#/components/schemas/ImportError'}}
        total_entries: {type: integer}
