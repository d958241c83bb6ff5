package: api
output: api.gen.go
generate:
  models: true
  echo-server: true
  strict-server: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  overlay:
    path: overlay.yaml
  type-mapping:
    string:
      formats:
        date-time: {type: Time}
