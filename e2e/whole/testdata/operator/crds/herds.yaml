apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: herds.farm.example.org
spec:
  group: farm.example.org
  scope: Namespaced
  names: {kind: Herd, plural: herds}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer}
              pasture: {type: string}
