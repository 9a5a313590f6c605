{{- define "shop.cleanup" -}}
name: {{ .Release.Name }}-cleanup
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-delete-policy: hook-succeeded
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "shop.cleanup" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "shop.cleanup" . | nindent 2 }}
rules:
- apiGroups: [""]
  resources: [persistentvolumes]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "shop.cleanup" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .Release.Name }}-cleanup
subjects:
- kind: ServiceAccount
  name: {{ .Release.Name }}-cleanup
  namespace: {{ .Release.Namespace }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "shop.cleanup" . | nindent 2 }}
    helm.sh/hook-weight: "5"
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ .Release.Name }}-cleanup
      containers:
      - name: main
        image: {{ .Values.image }}
        args: [cleanup]
        envFrom:
        # Under Helm this is gone by now.
        - configMapRef:
            name: {{ .Release.Name }}-settings
            optional: true
