# One image for the server, the workers and the tasks' pods. Build your own on it to add programs and Python packages.
ARG NODE_IMAGE=node:22-bookworm-slim
ARG GO_IMAGE=golang:1.26-bookworm
ARG RUN_IMAGE=debian:bookworm-slim

FROM ${NODE_IMAGE} AS ui
WORKDIR /src/web
COPY web/package.json web/package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY clients/typescript ../clients/typescript
COPY web ./
RUN npm run build

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . ./
COPY --from=ui /src/web/dist web/dist
ARG VERSION=dev
ARG COMMIT
RUN CGO_ENABLED=0 go build -buildvcs=false -trimpath -ldflags "-s -w -X main.version=${VERSION} -X main.commit=${COMMIT}" -o /baram ./cmd/baram

FROM ${RUN_IMAGE}
# The Airflow 3 that Baram would otherwise install. It brings Jinja2 and pendulum, which Airflow 2 files need.
COPY internal/task/python/airflow3.txt /opt/airflow3.txt
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates python3 python3-venv tini \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/python \
    && /opt/python/bin/pip install --no-cache-dir -r /opt/airflow3.txt \
    && useradd --uid 50000 --gid 0 --home-dir /var/lib/baram --no-log-init baram \
    && install -d -o baram -g 0 -m 770 /var/lib/baram
COPY --from=build /baram /usr/local/bin/baram
ENV PATH=/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 HOME=/var/lib/baram BARAM_DATA_DIR=/var/lib/baram/data BARAM_LISTEN=:8080
# A number, so that Kubernetes can tell that it is not root. The group lets any other id use the folder too.
USER 50000:0
WORKDIR /var/lib/baram
VOLUME /var/lib/baram
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
# tini reaps the processes that tasks leave behind, and passes SIGTERM on.
ENTRYPOINT ["tini", "--", "baram"]
CMD ["serve"]
