{{- $made := genSelfSignedCert "drover" nil (list (printf "drover.%s.svc" .Release.Namespace)) 90 }}
{{- $tls := dict "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) }}
{{- $tls = dig "data" $tls (lookup "v1" "Secret" .Release.Namespace "drover-tls") }}
apiVersion: v1
kind: Secret
metadata: {name: drover-tls}
type: kubernetes.io/tls
data:
  tls.crt: {{ get $tls "tls.crt" }}
  tls.key: {{ get $tls "tls.key" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: drover}
spec:
  selector: {matchLabels: {app: drover}}
  template:
    metadata:
      labels: {app: drover}
    spec:
      serviceAccountName: drover
      volumes:
      - {name: tls, secret: {secretName: drover-tls}}
      containers:
      - name: main
        image: example.org/drover:1
---
apiVersion: v1
kind: Service
metadata: {name: drover}
spec:
  selector: {app: drover}
  ports: [{name: web, port: 443}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: drover}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: drover}
rules:
- {apiGroups: [farm.example.org], resources: [herds, herds/finalizers], verbs: [get, list, watch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: drover}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover}
subjects:
- {kind: ServiceAccount, name: drover, namespace: "{{ .Release.Namespace }}"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}
webhooks:
- name: gate.example.org
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: drover, namespace: "{{ .Release.Namespace }}"}
    caBundle: {{ get $tls "tls.crt" }}
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: "{{ .Release.Namespace }}"}
  rules:
  - {apiGroups: [farm.example.org], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [herds]}
---
apiVersion: farm.example.org/v1
kind: Herd
metadata: {name: north}
spec:
  size: 2
  pasture:
