# The release in the picture of `rehook explain`.
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      serviceAccountName: shop
      containers: [{name: shop, image: "example.org/shop:1"}]
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-key
  annotations: {helm.sh/hook: post-install}
stringData: {key: example}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: shop
      containers: [{name: migrate, image: "example.org/shop:1"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: export-data
  annotations: {helm.sh/hook: post-delete, helm.sh/hook-weight: "1"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: export, image: "example.org/shop:1"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: drop-database
  annotations: {helm.sh/hook: post-delete, helm.sh/hook-weight: "2"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: drop, image: "example.org/shop:1"}]
