# Hook roles that one role aggregates, and accounts that are bound to it.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: all
aggregationRule: {clusterRoleSelectors: [{matchLabels: {shop: "true"}}]}
# repeat
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: part-NUMBER
  labels: {shop: "true"}
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-delete-policy: hook-succeeded}
rules: [{apiGroups: [""], resources: [things-NUMBER], verbs: [get]}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: user-NUMBER
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: user-NUMBER
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: all}
subjects: [{kind: ServiceAccount, name: user-NUMBER, namespace: shop}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: task-NUMBER
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: user-NUMBER
      containers: [{name: main, image: shop}]
# end
