apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-all
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {example.org/part-of: "{{ .Release.Name }}"}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name }}-part
  labels: {example.org/part-of: "{{ .Release.Name }}"}
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
