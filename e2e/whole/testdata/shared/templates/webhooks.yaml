apiVersion: apps/v1
kind: Deployment
metadata: {name: gate}
spec:
  selector: {matchLabels: {app: gate}}
  template:
    metadata:
      labels: {app: gate}
    spec:
      containers:
      - name: main
        image: example.org/gate:1
---
apiVersion: v1
kind: Service
metadata: {name: gate}
spec:
  selector: {app: gate}
  ports: [{name: web, port: 443}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}-empty
webhooks:
- name: gate.example.org
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: gate, namespace: "{{ .Release.Namespace }}"}
    caBundle: ""
  rules:
  - {apiGroups: ["{{ .Release.Name }}.example.org"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [herds]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}-placeholder
webhooks:
- name: gate.example.org
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: gate, namespace: "{{ .Release.Namespace }}"}
    caBundle: Cg==
  rules:
  - {apiGroups: ["{{ .Release.Name }}.example.org"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [herds]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}-armed
webhooks:
- name: gate.example.org
  failurePolicy: Ignore
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: gate, namespace: "{{ .Release.Namespace }}"}
  rules:
  - {apiGroups: ["{{ .Release.Name }}.example.org"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [herds]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: arm}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ .Release.Name }}-arm"}
rules:
- {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "{{ .Release.Name }}-arm"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "{{ .Release.Name }}-arm"}
subjects:
- {kind: ServiceAccount, name: arm, namespace: "{{ .Release.Namespace }}"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: arm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    e2e.rehook/patch: >-
      ValidatingWebhookConfiguration {{ .Release.Name }}-armed
      [{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Fail"}]
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: arm
      containers:
      - name: main
        image: example.org/arm:1
        args: ["--webhook-name={{ .Release.Name }}-armed", --failure-policy=Fail]
