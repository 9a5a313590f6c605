apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      serviceAccountName: shop
      containers:
      - name: main
        image: example.org/shop:{{ .Values.tag }}
        envFrom: [{secretRef: {name: shop-key}}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: shop-data}}]
{{- range $name, $event := dict "create-admin" "post-install" "migrate" "post-upgrade" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations: {helm.sh/hook: {{ $event }}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "example.org/shop:{{ $.Values.tag }}", args: [{{ $name }}]}]
{{- end }}
