{{- $live := lookup "v1" "Secret" .Release.Namespace "db" }}
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  password: {{ quote .Values.password }}
  htpasswd: {{ htpasswd "admin" .Values.password | quote }}
data:
  session: {{ dig "data" "session" (randAlphaNum 20 | b64enc) $live | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: {{ .Values.level }}}
