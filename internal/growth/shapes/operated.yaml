# Resources of one operator, and autoscaled workloads that post hooks patch.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
spec:
  template:
    spec:
      serviceAccountName: operator
      containers: [{name: main, image: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: operator
rules: [{apiGroups: [example.org, apps], resources: [things/finalizers, deployments], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: operator
roleRef: {kind: Role, name: operator}
subjects: [{kind: ServiceAccount, name: operator, namespace: shop}]
# repeat
---
apiVersion: example.org/v1
kind: Thing
metadata:
  name: thing-NUMBER
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pool-NUMBER
spec: {replicas: 2, paused: true}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pool-NUMBER
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: pool-NUMBER}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: resume-NUMBER
  annotations: {helm.sh/hook: "post-install,post-upgrade"}
spec:
  template:
    spec:
      serviceAccountName: operator
      containers: [{name: main, image: shop, args: [pool-NUMBER, paused=false]}]
# end
