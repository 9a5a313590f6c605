apiVersion: v1
kind: Secret
metadata:
  name: shop-key
  annotations: {helm.sh/hook: pre-install}
stringData:
  key: {{ randAlphaNum 16 | quote }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop-data
  annotations: {helm.sh/hook: pre-install}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop
  annotations: {helm.sh/hook: pre-install}
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop
  annotations: {helm.sh/hook: pre-install}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop}
subjects:
- {kind: ServiceAccount, name: shop, namespace: {{ .Release.Namespace }}}
