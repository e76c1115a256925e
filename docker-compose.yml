# A gateway in front of your mail server: Postfix on port 25, with Mailweir as its milter. See docs/install.md.
# The profile "cluster" adds a second one, a worker, PostgreSQL and Redis. See docs/scaling.md.
name: mailweir

services:
  # Holds the network that the other two share, so that they meet on loopback and either can restart alone.
  network: &network
    image: debian:trixie-slim
    command: [sleep, infinity]
    init: true
    restart: unless-stopped
    ports:
      - "25:25"
      - "127.0.0.1:8025:8025"

  mailweir: &mailweir
    build: { context: ., target: mailweir }
    network_mode: service:network
    init: true
    restart: unless-stopped
    stop_grace_period: 45s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      MAILWEIR_HOSTNAME: ${MAIL_HOSTNAME:-mx.example.org}
      MAILWEIR_DOMAINS: ${MAIL_DOMAINS:-example.org}
      MAILWEIR_ADMINS: ${MAIL_ADMINS:-admin@example.org}
      MAILWEIR_POLICY_MONITOR_ONLY: ${MAIL_MONITOR_ONLY:-true}
      MAILWEIR_WEB_LISTEN: 0.0.0.0:8025
      MAILWEIR_WEB_PUBLIC_URL:
      MAILWEIR_STORE_URL: ${CLUSTER_PASSWORD:+postgres://mailweir:${CLUSTER_PASSWORD}@postgres/mailweir}
      MAILWEIR_QUEUE_URL: ${CLUSTER_PASSWORD:+redis://:${CLUSTER_PASSWORD}@redis}
    depends_on:
      postgres: { condition: service_healthy, required: false }
    tmpfs: [/tmp]
    volumes:
      - data:/var/lib/mailweir

  postfix: &postfix
    build: { context: ., target: postfix }
    network_mode: service:network
    init: true
    restart: unless-stopped
    depends_on: [mailweir]
    environment:
      MAIL_HOSTNAME: ${MAIL_HOSTNAME:-mx.example.org}
      MAIL_DOMAINS: ${MAIL_DOMAINS:-example.org}
      MAIL_SERVER: ${MAIL_SERVER:-[mail.example.org]:25}
      MAIL_MAILBOXES: ${MAIL_MAILBOXES:-}
      MAIL_BYPASS: ${MAIL_BYPASS:-no}
    volumes:
      - queue:/var/spool/postfix
      - ./tls:/tls:ro

  network-2:
    <<: *network
    profiles: [cluster]
    ports:
      - "${CLUSTER_SECOND_MX:-127.0.0.1:2525}:25"
      - "127.0.0.1:8026:8025"

  mailweir-2:
    <<: *mailweir
    profiles: [cluster]
    network_mode: service:network-2
    volumes:
      - data-2:/var/lib/mailweir

  postfix-2:
    <<: *postfix
    profiles: [cluster]
    network_mode: service:network-2
    depends_on: [mailweir-2]
    volumes:
      - queue-2:/var/spool/postfix
      - ./tls:/tls:ro

  # It shares the first gateway's network, and so sends reports and releases through that Postfix.
  worker:
    <<: *mailweir
    profiles: [cluster]
    command: [mailweir, worker]
    healthcheck: { disable: true }
    volumes:
      - data:/var/lib/mailweir:ro

  postgres:
    image: postgres:17
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: mailweir
      POSTGRES_PASSWORD: ${CLUSTER_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mailweir]
      interval: 5s
    volumes:
      - postgres:/var/lib/postgresql/data

  # Nothing in the queue has to outlast a restart.
  redis:
    image: redis:7
    profiles: [cluster]
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${CLUSTER_PASSWORD:-}"]

volumes:
  data:
  queue:
  data-2:
  queue-2:
  postgres:
