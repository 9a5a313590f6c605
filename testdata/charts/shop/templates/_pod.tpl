{{- define "shop.pod" -}}
restartPolicy: Never
serviceAccountName: {{ .account }}
containers:
- name: main
  image: {{ .root.Values.image }}
  args: [{{ .task }}]
  envFrom:
  - configMapRef:
      name: {{ .root.Release.Name }}-settings
{{- end }}
