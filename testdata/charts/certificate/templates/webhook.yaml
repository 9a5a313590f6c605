{{- $live := (lookup "v1" "Secret" .Release.Namespace "tls").data }}
{{- $ca := genCA "shop" 365 }}
{{- if and $live (or .Values.keep .Values.keepAuthority) }}
{{- $ca = buildCustomCert (index $live "ca.crt") (index $live "ca.key") }}
{{- end }}
{{- $certificate := genSignedCert "shop" nil (list "shop.example.org") 365 $ca }}
apiVersion: v1
kind: Secret
metadata:
  name: tls
data:
  {{- if and $live .Values.keep }}
  tls.crt: {{ index $live "tls.crt" }}
  tls.key: {{ index $live "tls.key" }}
  {{- else }}
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
  {{- end }}
  {{- if or .Values.keep .Values.keepAuthority }}
  ca.crt: {{ b64enc $ca.Cert }}
  ca.key: {{ b64enc $ca.Key }}
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: hook
webhooks:
- name: shop.example.org
  clientConfig:
    url: https://shop.example.org
    caBundle: {{ b64enc $ca.Cert }}
