{{- $live := lookup "v1" "Secret" .Release.Namespace "agent" }}
apiVersion: v1
kind: Secret
metadata: {name: agent}
data:
  password: {{ .Values.password | b64enc | default (dig "data" "password" (randAlphaNum 20 | b64enc) $live) }}
