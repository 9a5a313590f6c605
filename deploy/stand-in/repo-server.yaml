apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      initContainers:
      - name: rehook-stand-in
        image: registry.example.org/rehook:0.1.0
        command: [rehook, stand-in, /stand-in]
        securityContext:
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: rehook-stand-in, mountPath: /stand-in}
      containers:
      - name: argocd-repo-server
        volumeMounts:
        # This folder comes before the real Helm's, /usr/local/bin, on the image's PATH.
        - {name: rehook-stand-in, mountPath: /usr/local/sbin, readOnly: true}
      volumes:
      - {name: rehook-stand-in, emptyDir: {}}
