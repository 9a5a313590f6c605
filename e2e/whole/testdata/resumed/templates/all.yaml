# The post Job starts in the wave of the CronJob that it patches, and Argo CD applies Jobs first.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: main
        image: example.org/web:1
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 0 29 2 *
  suspend: true
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: example.org/nightly:1
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: resume}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: resume}
rules:
- {apiGroups: [batch], resources: [cronjobs], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: resume}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: resume}
subjects:
- {kind: ServiceAccount, name: resume, namespace: "{{ .Release.Namespace }}"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: resume
  annotations:
    helm.sh/hook: post-install,post-upgrade
    e2e.rehook/patch: >-
      CronJob nightly [{"op": "replace", "path": "/spec/suspend", "value": false}]
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: resume
      containers:
      - name: main
        image: example.org/resume:1
        args: [resume, nightly, --suspend=false]
