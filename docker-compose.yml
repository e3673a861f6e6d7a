# The full stack. docs/deployment.md has the steps and the variables, which go in .env.
name: diwen

x-graph: &graph
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_USERNAME: neo4j
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?请在 .env 里设置，至少8位}

x-unprivileged: &unprivileged
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  neo4j:
    <<: *unprivileged
    image: neo4j:5.26.30-community
    user: "7474:7474"
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?请在 .env 里设置，至少8位}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_http_enabled: "false"
    volumes: ["graph:/data"]
    networks: [inside]
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell -u neo4j "RETURN 1"']
      interval: 15s
      timeout: 15s
      start_period: 2m
    restart: unless-stopped

  rasa:
    <<: *unprivileged
    build: {context: ., dockerfile: docker/rasa.Dockerfile}
    command: [run, --interface, 0.0.0.0, --port, "5005"]
    environment:
      DIWEN_URL: http://diwen:8000
      DIWEN_RASA_TOKEN: &rasa-token ${DIWEN_RASA_TOKEN:?请在 .env 里设置，至少16位字母或数字}
    networks: [inside]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:5005/webhooks/rest/')"]
      interval: 15s
      timeout: 10s
      start_period: 3m
    restart: unless-stopped

  diwen:
    <<: *unprivileged
    build: &diwen-image {context: ., dockerfile: docker/diwen.Dockerfile}
    command: [serve, --data, /data, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *graph
      RASA_URL: http://rasa:5005
      DIWEN_RASA_TOKEN: *rasa-token
      DIWEN_STAFF_TOKEN: ${DIWEN_STAFF_TOKEN:-}
      DIWEN_ALLOWED_ORIGINS: ${DIWEN_ALLOWED_ORIGINS:-}
      DIWEN_RATE_LIMIT: ${DIWEN_RATE_LIMIT:-}
      DIWEN_QUESTION_LOG: ${DIWEN_QUESTION_LOG:-}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    volumes: ["archive:/data"]
    networks: [inside, outside]
    ports: ["${DIWEN_HOST:-127.0.0.1}:${DIWEN_PORT:-8000}:8000"]
    depends_on:
      neo4j: {condition: service_healthy}
      rasa: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      timeout: 20s
      start_period: 1m
    restart: unless-stopped

  # One-off: docker compose run --rm builder
  builder: &builder
    <<: *unprivileged
    profiles: [build]
    build: *diwen-image
    command: [build, /catalogue, --data, /data]
    environment: *graph
    volumes:
      - archive:/data
      - ${DIWEN_CATALOGUE:-./diwen/sample}:/catalogue:ro
    networks: [inside]
    depends_on:
      neo4j: {condition: service_healthy}

  # The same on an NVIDIA GPU: docker compose run --rm builder-gpu
  builder-gpu:
    <<: *builder
    profiles: [gpu]
    build: {context: ., dockerfile: docker/diwen.Dockerfile, args: {EXTRAS: "[train]"}}
    command: [build, /catalogue, --data, /data, --device, cuda]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

volumes:
  graph:
  archive:

networks:
  inside: {internal: true}
  outside:
