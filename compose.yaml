# PostgreSQL, two servers and two workers. The passwords come from .env, as docs/docker.md shows.
x-environment: &environment
  DATABASE_URL: postgresql://memhelper@postgres:5432/memhelper
  PGPASSWORD: ${MEMHELPER_DB_PASSWORD:?put MEMHELPER_DB_PASSWORD into .env}

x-memhelper: &memhelper
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: {condition: service_healthy}

x-server: &server
  <<: *memhelper
  command: [memhelper, serve, --host, 0.0.0.0, --allow-propose, --public-host, server-1, --public-host, server-2]
  environment: *environment
  volumes:
    - ./docker/server.yaml:/memhelper/memhelper.yaml:ro
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/ready')"]
    interval: 5s
    timeout: 15s
    start_period: 60s

x-worker: &worker
  <<: *memhelper
  command: [memhelper-worker]
  environment:
    <<: *environment
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD into .env}
      MEMHELPER_DB_PASSWORD: ${MEMHELPER_DB_PASSWORD:?put MEMHELPER_DB_PASSWORD into .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./docker/role.sql:/docker-entrypoint-initdb.d/role.sql:ro
    healthcheck:
      # Over TCP, which the server does not answer while it is being set up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, postgres]
      interval: 2s
      retries: 30

  server-1:
    <<: *server
    ports: ["127.0.0.1:8765:8765"]

  server-2:
    <<: *server
    ports: ["127.0.0.1:8766:8765"]

  worker-1:
    <<: *worker
    volumes:
      - worker-1:/memhelper
      - ./docker/worker.yaml:/memhelper/memhelper.yaml:ro

  worker-2:
    <<: *worker
    volumes:
      - worker-2:/memhelper
      - ./docker/worker.yaml:/memhelper/memhelper.yaml:ro

volumes:
  postgres: {}
  worker-1: {}
  worker-2: {}
