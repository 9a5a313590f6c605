{{- define "pod" }}
{{- $checksum := include (print .Template.BasePath "/secret.yaml") . | sha256sum }}
    metadata:
      labels: {short: {{ trunc 12 $checksum | quote }}}
      annotations: {checksum/secret: {{ quote $checksum }}, encoded: {{ b64enc $checksum | quote }}}
    spec:
      containers: [{name: main, image: shop, envFrom: [{secretRef: {name: db}}, {configMapRef: {name: settings}}]}]
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template: {{ include "pod" . }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: "post-install,post-upgrade"}
spec:
  template: {{ include "pod" . }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations: {helm.sh/hook: post-install}
spec:
  template: {{ include "pod" . }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: grant
  annotations: {helm.sh/hook: "post-install,post-upgrade", rehook/run: on-change}
spec:
  template: {{ include "pod" . }}
