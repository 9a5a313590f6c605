{{- $tls := genSelfSignedCert "gate" nil nil 90 }}
apiVersion: v1
kind: Secret
metadata: {name: db}
data:
  password: {{ dig "data" "password" (randAlphaNum 20 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db") }}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
data:
  tls.crt: {{ b64enc $tls.Cert }}
  tls.key: {{ b64enc $tls.Key }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: trust}
data:
  ca: {{ b64enc $tls.Cert }}
