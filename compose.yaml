# A department's server. Put GLOSSATOR_URL and POSTGRES_PASSWORD in a file .env; see docs/deployment.md.
name: glossator

x-glossator: &glossator
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    GLOSSATOR_URL: ${GLOSSATOR_URL:?the address that people will open}
    DATABASE_URL: postgresql://glossator:${POSTGRES_PASSWORD:?letters and digits}@postgres/glossator
    CELERY_BROKER_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *glossator
    command: serve --host 0.0.0.0 --no-worker
    # Only the proxy on this machine may reach it, because it believes the proxy's headers.
    ports:
      - 127.0.0.1:8765:8765
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/health/')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *glossator
    command: worker
    # When the cores are all busy, people come before training.
    cpu_shares: 64
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: glossator
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, glossator]
      interval: 5s

  # Its messages are sent again if they are lost, so it has nothing to save.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
