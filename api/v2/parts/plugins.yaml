paths:
  /api/v2/plugins:
    get:
      operationId: get_plugins
      x-counterpart: get_plugins
      tags: [Installation]
      summary: List the server's plugins
      description: >-
        The list is empty. The server loads no plugin: only the processes that parse and run Python files do.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/PluginCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/plugins/importErrors:
    get:
      operationId: import_errors
      x-counterpart: get_plugins
      tags: [Installation]
      summary: List the server's plugins that failed to load
      description: >-
        The list is empty, since the server loads no plugin.
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/PluginErrorCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/providers:
    get:
      operationId: get_providers
      x-counterpart: get_providers
      tags: [Installation]
      summary: List the server's providers
      description: >-
        The list is empty. The server's operators are built in, and providers belong to the environments of Python files.
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Offset'}
      responses:
        '200': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/ProviderCollection'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    PluginCollection:
      type: object
      required: [plugins, total_entries]
      properties:
        plugins: {type: array, items: {type: object}}
        total_entries: {type: integer}
    PluginErrorCollection:
      type: object
      required: [import_errors, total_entries]
      properties:
        import_errors: {type: array, items: {type: object}}
        total_entries: {type: integer}
    ProviderCollection:
      type: object
      required: [providers, total_entries]
      properties:
        providers: {type: array, items: {type: object}}
        total_entries: {type: integer}
