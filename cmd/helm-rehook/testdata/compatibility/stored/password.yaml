---
# Source: password/templates/secret.yaml
apiVersion: v1
kind: Secret
metadata: {name: db, annotations: {rehook/inputs: ae1c}}
stringData:
  password: "hunter2"
  htpasswd: "admin:$2a$10$7DhHVfIsgBzvZ4.6Cg2iguM2vmT66559tLwoO9dMIG5sM50tDmlpu"
data:
  session: "NHk4aXlSdFljUHJib09TcDhNQlk="
---
# Source: password/templates/secret.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: info}
---
# Source: password/templates/users.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {rehook/inputs: '10db,621c,9424'}}
spec:
  template: 
    metadata:
      labels: {short: "450a6f2a0a4e"}
      annotations: {checksum/secret: "450a6f2a0a4e86b445a2eff36d7687ed0a3f0ea836f527482b698a20a30d6d7b", encoded: "NDUwYTZmMmEwYTRlODZiNDQ1YTJlZmYzNmQ3Njg3ZWQwYTNmMGVhODM2ZjUyNzQ4MmI2OThhMjBhMzBkNmQ3Yg=="}
    spec:
      containers: [{name: main, image: shop, envFrom: [{secretRef: {name: db}}, {configMapRef: {name: settings}}]}]
---
# Source: password/templates/users.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: grant-62090476
  annotations: {rehook/overridden: "true", rehook/copy-of: grant, rehook/digest: "62090476", rehook/stage: post-grant, config.kubernetes.io/depends-on: '/namespaces/shop/Secret/db,/namespaces/shop/ConfigMap/settings,apps/namespaces/shop/Deployment/web'}
spec:
  template: 
    metadata:
      labels: {short: "e175ed5553a9"}
      annotations: {checksum/secret: "e175ed5553a9b823615eaf4233176a3431c6c9ab540ab53bd26ec612bb20f431", encoded: "ZTE3NWVkNTU1M2E5YjgyMzYxNWVhZjQyMzMxNzZhMzQzMWM2YzlhYjU0MGFiNTNiZDI2ZWM2MTJiYjIwZjQzMQ=="}
    spec:
      containers: [{name: main, image: shop, envFrom: [{secretRef: {name: db}}, {configMapRef: {name: settings}}]}]
---
# Source: password/templates/users.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-47574236
  annotations: {rehook/copy-of: migrate, rehook/digest: "47574236", rehook/stage: post-migrate, config.kubernetes.io/depends-on: '/namespaces/shop/Secret/db,/namespaces/shop/ConfigMap/settings,batch/namespaces/shop/Job/grant-62090476'}
spec:
  template: 
    metadata:
      labels: {short: "e175ed5553a9"}
      annotations: {checksum/secret: "e175ed5553a9b823615eaf4233176a3431c6c9ab540ab53bd26ec612bb20f431", encoded: "ZTE3NWVkNTU1M2E5YjgyMzYxNWVhZjQyMzMxNzZhMzQzMWM2YzlhYjU0MGFiNTNiZDI2ZWM2MTJiYjIwZjQzMQ=="}
    spec:
      containers: [{name: main, image: shop, envFrom: [{secretRef: {name: db}}, {configMapRef: {name: settings}}]}]
---
# Source: password/templates/users.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: seed-cd815c4f
  annotations: {rehook/copy-of: seed, rehook/digest: cd815c4f, rehook/stage: post-seed, config.kubernetes.io/depends-on: '/namespaces/shop/Secret/db,/namespaces/shop/ConfigMap/settings,batch/namespaces/shop/Job/migrate-47574236'}
spec:
  template: 
    metadata:
      labels: {short: "e175ed5553a9"}
      annotations: {checksum/secret: "e175ed5553a9b823615eaf4233176a3431c6c9ab540ab53bd26ec612bb20f431", encoded: "ZTE3NWVkNTU1M2E5YjgyMzYxNWVhZjQyMzMxNzZhMzQzMWM2YzlhYjU0MGFiNTNiZDI2ZWM2MTJiYjIwZjQzMQ=="}
    spec:
      containers: [{name: main, image: shop, envFrom: [{secretRef: {name: db}}, {configMapRef: {name: settings}}]}]
