apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  annotations:
    helm.sh/hook: pre-upgrade
spec:
  ttlSecondsAfterFinished: 30
  template:
    spec:
      {{- include "shop.pod" (dict "root" . "account" .Release.Name "task" "migrate") | nindent 6 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-warm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: hook-succeeded
spec:
  template:
    spec:
      {{- include "shop.pod" (dict "root" . "account" .Release.Name "task" "warm") | nindent 6 }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  annotations:
    helm.sh/hook: test
spec:
  {{- include "shop.pod" (dict "root" . "account" .Release.Name "task" "test") | nindent 2 }}
