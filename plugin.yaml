# The older format, which both Helm 3 and Helm 4 read.
name: rehook
version: 0.1.0
usage: render a chart so that a GitOps engine does what Helm would with its hooks
description: Renders a chart as helm template does, and rewrites its hooks for Argo CD, Flux or kubectl.
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/bin/helm-rehook
hooks:
  install: go build -C "$HELM_PLUGIN_DIR" -o bin/ ./cmd/helm-rehook
  update: go build -C "$HELM_PLUGIN_DIR" -o bin/ ./cmd/helm-rehook
