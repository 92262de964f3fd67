# One node for pages and one for agents. See docs/deployment.md.
x-node: &node
  build: .
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

x-variables: &variables
  BANTO_URL: ${BANTO_URL:-http://127.0.0.1:8000}
  BANTO_SECRET_KEY: ${BANTO_SECRET_KEY:?Put a long random value in .env}
  BANTO_DATABASE_URL: postgres://banto:${POSTGRES_PASSWORD:?Put letters and digits in .env}@postgres/banto
  BANTO_REDIS_URL: redis://redis:6379/0
  GITHUB_TOKEN: ${GITHUB_TOKEN:-}

services:
  pages:
    <<: *node
    environment:
      <<: *variables
      BANTO_NODE: pages
      BANTO_MAX_AGENTS: 0
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["pages-data:/data"]

  # For more room, copy this service with another name and volumes of its own.
  agents:
    <<: *node
    environment:
      <<: *variables
      BANTO_NODE: agents
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    volumes: ["agents-data:/data", "agents-home:/home/banto"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: banto
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "banto"]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  agents-data:
  agents-home:
  pages-data:
  postgres:
