paths:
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
