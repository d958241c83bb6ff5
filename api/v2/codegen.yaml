package: api
output: api.gen.go
compatibility:
  schema-merging-behavior: v1 # A schema of allOf embeds its parts.
generate:
  models: true
  echo-server: true
  strict-server: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  skip-prune: true
  overlay:
    path: overlay.yaml
  type-mapping:
    string:
      formats:
        date-time: {type: Time}
