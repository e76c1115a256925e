# The default target is Mailweir. The target "postfix" is the Postfix that docker-compose.yml runs beside it.
ARG NODE=26

# The full image has the compiler that better-sqlite3 needs where it has no binary ready.
FROM node:${NODE}-trixie AS build
WORKDIR /opt/mailweir
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts
# The models run on Linux only here.
RUN rm -r node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32
RUN chmod +x dist/src/cli/main.js && mkdir /package \
  && cp -a --parents package.json LICENSE node_modules $(node -p "require('./package.json').files.join(' ')") /package

FROM debian:trixie-slim AS postfix
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postfix ca-certificates netbase \
  && rm -r /var/lib/apt/lists/*
COPY config/postfix /opt/mailweir/config/postfix
COPY docker /opt/mailweir/docker
RUN /opt/mailweir/docker/set-up-postfix
CMD ["/opt/mailweir/docker/start-postfix"]

FROM node:${NODE}-trixie-slim AS mailweir
COPY --from=build /package /opt/mailweir
RUN ln -s /opt/mailweir/dist/src/cli/main.js /usr/local/bin/mailweir \
  && install -d -o node -g node -m 700 /var/lib/mailweir
USER node
ENV MAILWEIR_CONFIG=/opt/mailweir/config/mailweir.yaml MAILWEIR_MONITORING_LISTEN=127.0.0.1:9825
VOLUME /var/lib/mailweir
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch(`http://${process.env.MAILWEIR_MONITORING_LISTEN}/readyz`).then((r) => process.exit(+!r.ok))"]
CMD ["mailweir", "serve"]
