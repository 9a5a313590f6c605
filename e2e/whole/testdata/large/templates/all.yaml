apiVersion: v1
kind: ConfigMap
metadata: {name: dashboards}
data:
  all: {{ repeat 300000 "x" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: keeper}
spec:
  selector: {matchLabels: {app: keeper}}
  template:
    metadata:
      labels: {app: keeper}
    spec:
      containers:
      - name: main
        image: example.org/keeper:1
        env:
        - {name: SHARDS, value: "1"}
        - {name: MODE, value: fast}
        - {name: SHARDS, value: "{{ .Values.shards | default 2 }}"}
