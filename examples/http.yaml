# Waits for a service and then calls it. The service here is Baram itself:
#   baram connections add baram_api --conn-uri http://127.0.0.1:8080
dag_id: http
description: Wait for an HTTP service, call it, and keep part of the answer.
tags: [example]
default_args:
  http_conn_id: baram_api

tasks:
  - task_id: wait_until_healthy
    operator: http_sensor
    endpoint: api/v1/health
    response_check: "{{ response.json().scheduler.status == 'healthy' }}"
    poke_interval: 5s
    timeout: 10m

  - task_id: get_version
    operator: http
    upstream: [wait_until_healthy]
    method: GET
    endpoint: api/v1/version
    extra_options: {timeout: 30}
    response_filter: "{{ response.json().version }}"
