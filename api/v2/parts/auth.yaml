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
