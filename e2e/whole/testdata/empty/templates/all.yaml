apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: silos.{{ .Release.Name }}.example.org
spec:
  group: {{ .Release.Name }}.example.org
  scope: Namespaced
  names: {kind: Silo, plural: silos}
  versions:
  - name: v1
    served: true
    storage: true
    deprecated: false
    additionalPrinterColumns:
    - {name: Size, type: integer, jsonPath: .spec.size, priority: 0}
    schema:
      openAPIV3Schema:
        type: object
        properties: {}
        required: []
---
apiVersion: v1
kind: Service
metadata: {name: keeper}
spec:
  type: NodePort
  clusterIP: ""
  ipFamilyPolicy:
  ipFamilies: []
  selector: {app: keeper}
  ports:
  - {name: web, port: 443, nodePort: null}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: knobs}
data:
  mode: fast
  devices:
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: keeper}
spec:
  serviceName: keeper
  selector: {matchLabels: {app: keeper}}
  template:
    metadata: {labels: {app: keeper}}
    spec:
      containers:
      - {name: main, image: "example.org/keeper:1"}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      volumeMode:
      resources: {requests: {storage: 1Gi}}
