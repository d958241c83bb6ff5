# Works with any gRPC server that offers reflection and the standard health service:
#   baram connections add grpc_default --conn-uri grpc://127.0.0.1:50051
dag_id: grpc
description: Call a gRPC method without its generated code.
tags: [example]

tasks:
  - task_id: check
    operator: grpc
    stub_class: grpc.health.v1.Health
    call_func: Check
    data: {service: ""}
    metadata: {x-run-id: "{{ run_id }}"}
    execution_timeout: 1m
