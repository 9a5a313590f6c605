# Jobs with different specs, whose digests cover one ConfigMap, which grows with them.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
# repeat
  key-NUMBER: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
# end
# repeat
---
apiVersion: batch/v1
kind: Job
metadata:
  name: task-NUMBER
  annotations: {helm.sh/hook: "post-install,post-upgrade"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: shop, args: ["NUMBER"], envFrom: [{configMapRef: {name: settings}}]}]
# end
