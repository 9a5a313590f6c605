{{- /* Two objects hold one generated password. The release's name says what would part them. */}}
{{- $name := .Release.Name }}
{{- $live := lookup "v1" "Secret" .Release.Namespace "db" }}
{{- $password := dig "data" "password" (printf "generated-%s" (randAlpha 12) | b64enc) $live | b64dec }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: flocks.{{ $name }}.example.org
  {{- if hasPrefix "pre-" $name }}
  annotations: {helm.sh/hook: pre-install}
  {{- end }}
spec:
  group: {{ $name }}.example.org
  scope: Namespaced
  names: {kind: Flock, plural: flocks}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: v1
kind: Secret
metadata: {name: db}
data: {password: {{ b64enc $password }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      containers: [{name: main, image: "example.org/postgres:1", envFrom: [{secretRef: {name: db}}]}]
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec: {selector: {app: postgres}, ports: [{port: 5432}]}
{{- if hasSuffix "-secret" $name }}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {url: {{ printf "postgres://web:%s@postgres" $password | b64enc }}}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: main
        image: example.org/web:1
        {{- if hasSuffix "-pod" $name }}
        env: [{name: PASSWORD, value: {{ $password }}}]
        {{- else if hasSuffix "-secret" $name }}
        envFrom: [{secretRef: {name: web}}]
        {{- end }}
{{- if hasPrefix "operator-" $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shepherd}
spec:
  selector: {matchLabels: {app: shepherd}}
  template:
    metadata: {labels: {app: shepherd}}
    spec:
      serviceAccountName: shepherd
      containers: [{name: main, image: "example.org/shepherd:1"}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shepherd}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: shepherd}
rules:
- {apiGroups: [{{ $name }}.example.org], resources: [flocks, flocks/finalizers], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shepherd}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shepherd}
subjects: [{kind: ServiceAccount, name: shepherd, namespace: {{ .Release.Namespace }}}]
---
apiVersion: {{ $name }}.example.org/v1
kind: Flock
metadata: {name: north}
{{- else }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: {{ hasPrefix "pre-" $name | ternary "pre-upgrade" "post-install,post-upgrade" }}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: example.org/web:1
        args: [migrate, --host=postgres:5432]
        envFrom: [{secretRef: {name: db}}]
        {{- if hasSuffix "-job" $name }}
        env: [{name: PASSWORD, value: {{ $password }}}]
        {{- end }}
{{- end }}
