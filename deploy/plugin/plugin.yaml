# With no "discover", the plugin runs only for applications that name it.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: rehook
spec:
  generate:
    command: [helm-rehook, cmp]
  parameters:
    dynamic:
      command: [helm-rehook, cmp, parameters]
