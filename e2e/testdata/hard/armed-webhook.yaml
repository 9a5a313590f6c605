# The first two post Jobs start with the workloads. The one that arms the webhook, and the one after it, wait.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gate
spec:
  selector:
    matchLabels: {app: gate}
  template:
    metadata:
      labels: {app: gate}
    spec:
      containers:
      - name: main
        image: example.org/gate:1
---
apiVersion: v1
kind: Service
metadata:
  name: gate
spec:
  selector: {app: gate}
  ports:
  - {name: web, port: 443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gate
webhooks:
- name: gate.farm.example.org
  failurePolicy: Ignore
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: gate, namespace: armed-webhook}
  rules:
  - {apiGroups: [farm.example.org], apiVersions: [v1], operations: [CREATE], resources: [herds]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gate-arm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gate-arm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
rules:
- {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gate-arm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gate-arm}
subjects:
- {kind: ServiceAccount, name: gate-arm, namespace: armed-webhook}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gate-arm
  annotations:
    helm.sh/hook-weight: "3"
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: gate-arm
      containers:
      - name: main
        image: example.org/tools:1
        command:
        - sh
        - -c
        - |
          arm-webhook --webhook-name=gate --failure-policy=Fail
---
apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    helm.sh/hook: post-install
    helm.sh/hook-weight: "1"
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: gate-arm
      containers:
      - name: main
        image: example.org/tools:1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: warm
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-weight: "2"
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: gate-arm
      containers:
      - name: main
        image: example.org/tools:1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: report
  annotations:
    helm.sh/hook: post-upgrade
    helm.sh/hook-weight: "4"
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: gate-arm
      containers:
      - name: main
        image: example.org/tools:1
