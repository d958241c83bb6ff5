paths:
  /auth/token:
    post:
      operationId: create_token
      x-counterpart: login
      tags: [Token]
      summary: Exchange a password for a JWT
      description: The JWT is good for /api/v1 too.
      security: []
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Credentials'}}
          application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Credentials'}}
      responses:
        '201': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AccessToken'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/auth/login:
    get:
      operationId: login
      x-counterpart: login
      tags: [Token]
      summary: Send a browser to log in
      description: >-
        Each page of the UI asks for a password if it needs one, so this leads straight to next, or else to the first page.
      security: []
      parameters:
        - {name: next, in: query, description: A page of this server., schema: {type: string}}
      responses:
        '307': {description: On to the UI., headers: {Location: {required: true, schema: {type: string}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /api/v2/auth/logout:
    get:
      operationId: logout
      x-counterpart: logout
      tags: [Token]
      summary: End the session
      responses:
        '307': {description: On to the UI., headers: {Location: {required: true, schema: {type: string}}}}
        '400': {$ref: '#/components/responses/Refused'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Malformed'}
        default: {$ref: '#/components/responses/Failure'}

  /auth/token/cli:
    post:
      operationId: create_token_cli
      x-counterpart: login
      tags: [Token]
      summary: 'Exchange a password for a JWT, as airflowctl does'
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Credentials'}}}}
      responses:
        '201': {description: OK., content: {application/json: {schema: {$ref: '#/components/schemas/AccessToken'}}}}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Malformed'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        default: {$ref: '#/components/responses/Failure'}

components:
  schemas:
    Credentials:
      type: object
      additionalProperties: false
      required: [username, password]
      properties:
        username: {type: string}
        password: {type: string}
    AccessToken:
      type: object
      required: [access_token]
      properties:
        access_token: {type: string}
