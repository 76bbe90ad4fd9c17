{{- if .Values.networkPolicy.enabled }}
{{- if and .Values.model.url (not .Values.model.egress) }}
{{- fail "model.url is set, but no pod could reach it: give model.egress" }}
{{- end }}
{{- if and .Values.webhook.secret (not .Values.webhook.egress) }}
{{- fail "webhook.secret is set, but no pod could reach the receiver: give webhook.egress" }}
{{- end }}
{{- $workers := keys .Values.workers | sortAlpha }}
{{- $dns := dict "to" .Values.networkPolicy.dns "ports" (list (dict "port" 53 "protocol" "UDP") (dict "port" 53 "protocol" "TCP")) }}
{{- $coordinator := dict "matchLabels" (include "tripod.selector" (list . "coordinator") | fromYaml) }}
{{- $join := dict "to" (list (dict "podSelector" $coordinator)) "ports" (list (dict "port" 7447)) }}
# Policies add up: no pod of the release may send or receive anything but what follows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tripod.metadata" (list . "deny-all") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "tripod.release" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tripod.metadata" (list . "coordinator") | nindent 2 }}
spec:
  podSelector: {{ toJson $coordinator }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7447}]
      from:
        - podSelector: {{- include "tripod.components" (list . $workers) | nindent 12 }}
    {{- with .Values.metrics.from }}
    - ports: [{port: 9470}]
      from: {{ toJson . }}
    {{- end }}
{{- include "tripod.egress" (list . "to-coordinator" $workers (list $dns $join)) }}
{{- if .Values.model.url }}
{{- $askers := list "explorer" "reviewer" "summarizer" "shard" }}
{{- include "tripod.egress" (list . "to-model" $askers (prepend .Values.model.egress $dns)) }}
{{- end }}
{{- if .Values.webhook.secret }}
{{- include "tripod.egress" (list . "to-webhook" (list "coordinator") (prepend .Values.webhook.egress $dns)) }}
{{- end }}
{{- end }}
