# Two replicas, PostgreSQL, Redis and two workers on one machine. docs/deployment.md has the steps, and what goes in .env.
name: baram

x-baram: &baram
  image: ${BARAM_IMAGE:-baram:local}
  build: ../..
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-broker: &broker redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379

x-server: &server
  <<: *baram
  command: [serve]
  environment:
    BARAM_DATABASE: postgres://baram:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/baram
    BARAM_SECRET_KEY: ${BARAM_SECRET_KEY:?set it in .env}
    BARAM_ADMIN_PASSWORD: ${BARAM_ADMIN_PASSWORD:?set it in .env}
    BARAM_BASE_URL: ${BARAM_BASE_URL:-http://localhost:8080}
    BARAM_EXECUTOR: queue
    BARAM_BROKER: *broker
  networks:
    database:
    default: {aliases: [server]} # One name for both replicas, so that a worker finds whichever runs.
  depends_on:
    postgres: {condition: service_healthy}
  stop_grace_period: 45s # More than shutdown_grace and kill_grace together.

services:
  server-1:
    <<: *server
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["server-1:/var/lib/baram"]

  server-2:
    <<: *server
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["server-2:/var/lib/baram"]

  worker:
    <<: *baram
    command: [worker]
    environment:
      BARAM_SERVER: http://server:8080
      BARAM_TOKEN: ${BARAM_WORKER_TOKEN:-} # Only a running server can issue it.
      BARAM_BROKER: *broker
      BARAM_QUEUES: default
      BARAM_CONCURRENCY: "16"
      BARAM_SHUTDOWN_GRACE: 10m
    deploy: {replicas: 2}
    healthcheck: {disable: true} # The image's asks a server. Workers show in /api/v1/workers.
    depends_on:
      server-1: {condition: service_healthy}
    stop_grace_period: 11m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: baram
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    networks: [database] # Out of the tasks' reach.
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, baram]
      interval: 2s
      retries: 60

  redis: # It keeps nothing on disk: a lost message is sent again.
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?set it in .env}", --save, ""]

networks:
  database: {internal: true}

volumes:
  postgres:
  server-1:
  server-2:
