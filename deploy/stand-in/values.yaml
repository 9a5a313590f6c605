# Values for the argo-cd chart. Set the image to your own build of deploy/Dockerfile.
repoServer:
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
  volumeMounts:
  # This folder comes before the real Helm's, /usr/local/bin, on the image's PATH.
  - {name: rehook-stand-in, mountPath: /usr/local/sbin, readOnly: true}
  volumes:
  - {name: rehook-stand-in, emptyDir: {}}
