# What the bulk routes share. The body of each is built as BulkVariables is.
components:
  schemas:
    BulkVerb: {type: string, enum: [create, update, delete]}
    BulkOnExistence:
      type: string
      description: 'For create. With fail, which is the default, one entity that exists stops the action before it changes anything.'
      enum: [fail, skip, overwrite]
    BulkOnNonExistence:
      type: string
      description: 'For update and delete. With fail, which is the default, one missing entity stops the action before it changes anything.'
      enum: [fail, skip]
    BulkUpdateMask:
      type: array
      description: 'For update: the properties of each entity that count. Without it, all do.'
      nullable: true
      items: {type: string}
    BulkAnswer:
      description: >-
        The actions are carried out in order, and each change is committed by itself, with its entry in the audit log.
        A kind of action that the request did not have is null.
      type: object
      required: [create, update, delete]
      properties:
        create: {$ref: '#/components/schemas/BulkOutcome'}
        update: {$ref: '#/components/schemas/BulkOutcome'}
        delete: {$ref: '#/components/schemas/BulkOutcome'}
    BulkOutcome:
      type: object
      nullable: true
      required: [success, errors]
      properties:
        success: {type: array, items: {type: string}, description: The names of what was changed.}
        errors: {type: array, items: {$ref: '#/components/schemas/BulkError'}}
    BulkError:
      type: object
      description: 'It has error, which is the cause, and status_code, which a request for that change alone would have got.'
      additionalProperties: true
