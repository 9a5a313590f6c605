apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: herds.farm.example.org
  # All releases on a control plane share this file's CRD. Without the annotations that rehook would add, the
  # Applications with and without rehook would undo each other's syncs.
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous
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
