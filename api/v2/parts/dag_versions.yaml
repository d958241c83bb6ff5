paths:
  /api/v2/dags/{dag_id}/dagVersions:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag_versions
      x-counterpart: get_dag_versions
      x-wildcard: true
      tags: [DAG]
      summary: List the versions of a DAG
      description: The DAG may be ~ for all. To order by id is to order by age.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
        - {$ref: '#/components/parameters/OrderBy'}
        - {name: version_number, in: query, schema: {type: integer}}
        - {name: bundle_name, in: query, schema: {type: string}}
        - {$ref: '#/components/parameters/DagBundleVersion'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGVersionCollection'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dags/{dag_id}/dagVersions/{version_number}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
      - {name: version_number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: get_dag_version
      x-counterpart: get_dag_version
      tags: [DAG]
      summary: Get a version of a DAG
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/DAGVersion'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/dagSources/{dag_id}:
    parameters:
      - {$ref: '#/components/parameters/DagId'}
    get:
      operationId: get_dag_source
      x-counterpart: get_dag_source
      tags: [DAG]
      summary: Get the file that a DAG came from
      parameters:
        - name: version_number
          in: query
          description: 'Without it, or with 0, the latest.'
          schema: {type: integer}
      responses:
        '200':
          description: JSON unless Accept prefers text.
          content:
            application/json: {schema: {$ref: '#/components/schemas/DAGSource'}}
            text/plain: {schema: {type: string}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '406': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/parseDagFile/{file_token}:
    parameters:
      - {name: file_token, in: path, required: true, schema: {type: string}}
    put:
      operationId: reparse_dag_file
      x-counterpart: reparse_dag_file
      tags: [DAG]
      summary: Parse a DAG's file again
      responses:
        '201': {description: It has been parsed. The body is null., content: {application/json: {schema: {$ref: '#/components/schemas/JSONValue'}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    DAGVersion:
      type: object
      required: [id, version_number, dag_id, dag_display_name, bundle_name, bundle_version, bundle_url, created_at]
      properties:
        id: {type: string, format: uuid}
        version_number: {type: integer}
        dag_id: {type: string}
        dag_display_name: {type: string}
        bundle_name: {type: string, nullable: true}
        bundle_version: {type: string, nullable: true}
        bundle_url: {type: string, nullable: true}
        created_at: {type: string, format: date-time}
    DAGVersionCollection:
      type: object
      required: [dag_versions, total_entries]
      properties:
        dag_versions: {type: array, items: {$ref: '#/components/schemas/DAGVersion'}}
        total_entries: {type: integer}
    DAGSource:
      type: object
      required: [dag_id, dag_display_name, version_number, content]
      properties:
        dag_id: {type: string}
        dag_display_name: {type: string}
        version_number: {type: integer}
        content: {type: string}
