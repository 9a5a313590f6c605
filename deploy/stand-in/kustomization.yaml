apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- path: repo-server.yaml
  target: {kind: Deployment, name: argocd-repo-server}
