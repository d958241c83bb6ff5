api:
  conn_type: http
  description: null
  extra: null
  host: api.example.com
  login: null
  password: '0123'
  port: null
  schema: null
warehouse:
  conn_type: postgres
  description: null
  extra: '{"sslmode": "require"}'
  host: db
  login: ana
  password: "p@ss/w:rd #\xE9"
  port: 5432
  schema: sales
