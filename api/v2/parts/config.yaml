paths:
  /api/v2/config:
    get:
      operationId: get_config
      x-counterpart: get_config
      tags: [Installation]
      summary: Get the settings, with secrets hidden
      parameters:
        - {name: section, in: query, schema: {type: string}}
      responses:
        '200':
          description: 'JSON, unless Accept prefers text.'
          content:
            application/json: {schema: {$ref: '#/components/schemas/Config'}}
            text/plain: {schema: {type: string}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '406': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/config/section/{section}/option/{option}:
    get:
      operationId: get_config_value
      x-counterpart: get_value
      tags: [Installation]
      summary: Get one setting
      parameters:
        - {name: section, in: path, required: true, schema: {type: string}}
        - {name: option, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: 'JSON, unless Accept prefers text.'
          content:
            application/json: {schema: {$ref: '#/components/schemas/Config'}}
            text/plain: {schema: {type: string}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '406': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Config:
      type: object
      required: [sections]
      properties:
        sections: {type: array, items: {$ref: '#/components/schemas/ConfigSection'}}
    ConfigSection:
      type: object
      required: [name, options]
      properties:
        name: {type: string}
        options: {type: array, items: {$ref: '#/components/schemas/ConfigOption'}}
    ConfigOption:
      type: object
      required: [key, value]
      properties:
        key: {type: string}
        value: {type: string}
