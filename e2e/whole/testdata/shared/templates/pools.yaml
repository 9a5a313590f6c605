{{- range $name, $replicas := dict "small" 1 "big" 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: "{{ $name }}"}
spec:
  replicas: {{ $replicas }}
  selector: {matchLabels: {app: "{{ $name }}"}}
  template:
    metadata:
      labels: {app: "{{ $name }}"}
    spec:
      containers:
      - name: main
        image: example.org/pool:1
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: "{{ $name }}"}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "{{ $name }}"}
  maxReplicas: 3
{{- end }}
