apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
      # Named first, so that it stays the pod's default container.
      - name: argocd-repo-server
      - name: rehook
        image: registry.example.org/rehook:0.1.0
        command: [/var/run/argocd/argocd-cmp-server]
        env:
        # Create this Secret with any random text, so that Jobs and pods follow a changed Secret.
        - name: REHOOK_DIGEST_KEY
          valueFrom: {secretKeyRef: {name: rehook-digest-key, key: key, optional: true}}
        securityContext:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        - {name: rehook-tmp, mountPath: /tmp}
      volumes:
      - {name: rehook-tmp, emptyDir: {}}
