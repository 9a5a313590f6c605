# For Helm 4 only. Helm 3 loads no plugin at all from a folder that holds this one.
apiVersion: v1
type: postrenderer/v1
name: rehook-post-renderer
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/bin/rehook
      args: [post-render]
  platformHooks:
    install:
      - command: sh
        args: [-c, 'cd -P "$HELM_PLUGIN_DIR" && go build -o bin/ ../cmd/rehook']
    update:
      - command: sh
        args: [-c, 'cd -P "$HELM_PLUGIN_DIR" && go build -o bin/ ../cmd/rehook']
