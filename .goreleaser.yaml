version: 2
project_name: rehook

before:
  hooks:
    # An install from a git URL reads the version in the tag's own files.
    - >-
      sh -c '{{ .IsSnapshot }} || test "$(cat plugin.yaml post-renderer/plugin.yaml | grep -cxF "version: {{ .Version }}")" = 2
      || { echo "plugin.yaml and post-renderer/plugin.yaml must have the version of the tag, {{ .Version }}"; exit 1; }'
    # An archive is both Helm plugins, already built, so their manifests lose the hooks that build.
    - mkdir -p bin/release/post-renderer
    - sh -c 'sed "/^hooks:/,\$d" plugin.yaml > bin/release/plugin.yaml'
    - sh -c 'sed "/^  platformHooks:/,\$d" post-renderer/plugin.yaml > bin/release/post-renderer/plugin.yaml'

builds:
  - &build
    id: rehook
    main: ./cmd/rehook
    binary: bin/rehook
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # The linker drops debug information, so not making it saves time.
    gcflags: [all=-dwarf=false]
    ldflags: ["-s -w -X github.com/rehook/rehook/internal/host.stamped=v{{ .Version }}"]
    # The commit's time lets the same source give the same checksums.
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: helm-rehook
    main: ./cmd/helm-rehook
    binary: bin/helm-rehook
  - <<: *build
    id: post-renderer
    binary: post-renderer/bin/rehook

archives:
  - name_template: "rehook_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - {src: "*.md", info: &text {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}}
      - {src: LICENSE, info: *text}
      - {src: deploy, info: *text}
      - {src: docs, info: *text}
      - {src: bin/release/plugin.yaml, dst: plugin.yaml, info: *text}
      - {src: bin/release/post-renderer/plugin.yaml, dst: post-renderer/plugin.yaml, info: *text}
      - {src: plugin.complete, info: {<<: *text, mode: 0755}}

checksum:
  name_template: checksums.txt
