# A GitHub workflow for a repository of Applications. It fails only on what a pull request makes worse.
# Its settings go into rehook.yaml at the repository's root, where a scan on your own machine finds them too:
#
#   apiVersion: rehook/v1
#   kind: RehookConfig
#   scan:
#     argocdVersion: "3.6"              # --argocd-version, unless the repository installs Argo CD
#     failOn: harm                      # --fail-on
#     accept: ["one-sided:billing-*"]   # --accept
#     exclude: [tests]                  # --exclude
name: rehook

on: pull_request

permissions:
  contents: read

env:
  # Your own build of deploy/Dockerfile.
  IMAGE: registry.example.org/rehook:0.1.0

jobs:
  scan:
    runs-on: ubuntu-24.04
    steps:
      # This checks out the merge of the pull request, whose first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/rehook
          key: rehook-${{ github.event.pull_request.base.sha }}
      # The image has no git, and the runner has.
      - name: Take the program out of the image
        run: sudo docker cp "$(docker create "$IMAGE"):/usr/local/bin/helm-rehook" /usr/local/bin/
      - name: Scan
        run: helm-rehook scan --since HEAD^ --format markdown >> "$GITHUB_STEP_SUMMARY"
