# A gateway in front of your mail server: Postfix on port 25, with Mailweir as its milter. See docs/install.md.
name: mailweir

services:
  # Holds the network that the other two share, so that they meet on loopback and either can restart alone.
  network:
    image: debian:trixie-slim
    command: [sleep, infinity]
    init: true
    restart: unless-stopped
    ports:
      - "25:25"
      - "127.0.0.1:8025:8025"

  mailweir:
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
    tmpfs: [/tmp]
    volumes:
      - data:/var/lib/mailweir

  postfix:
    build: { context: ., target: postfix }
    network_mode: service:network
    init: true
    restart: unless-stopped
    depends_on: [mailweir]
    environment:
      MAIL_HOSTNAME: ${MAIL_HOSTNAME:-mx.example.org}
      MAIL_DOMAINS: ${MAIL_DOMAINS:-example.org}
      MAIL_SERVER: ${MAIL_SERVER:-[mail.example.org]:25}
      MAIL_BYPASS: ${MAIL_BYPASS:-no}
    volumes:
      - queue:/var/spool/postfix
      - ./tls:/tls:ro

volumes:
  data:
  queue:
