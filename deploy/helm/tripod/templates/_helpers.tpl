{{/* Short enough for the longest suffix, and for what a CronJob adds to its name. */}}
{{- define "tripod.name" -}}
{{- contains "tripod" .Release.Name | ternary .Release.Name (print .Release.Name "-tripod") | trunc 38 | trimSuffix "-" -}}
{{- end }}

{{- define "tripod.release" -}}
app.kubernetes.io/name: tripod
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* This and the next two take (list $ COMPONENT). */}}
{{- define "tripod.selector" -}}
{{ include "tripod.release" (first .) }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "tripod.labels" -}}
{{ include "tripod.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* A third element is the end of the name, in place of the component. */}}
{{- define "tripod.metadata" -}}
name: {{ include "tripod.name" (first .) }}-{{ last . }}
labels: {{- include "tripod.labels" . | nindent 2 }}
{{- end }}

{{- define "tripod.settings" -}}
{{- $ours := dict "log" (dict "format" "json") }}
{{- if .Values.overrides }}{{ $_ := set $ours "overrides" "/overrides" }}{{ end }}
{{- with .Values.model }}
{{- if .url }}{{ $_ := set $ours "model" (dict "url" .url "name" .name) }}{{ end }}
{{- end }}
{{- range list "model.key" "webhook.secret" "webhook.old_secret" "web.token" "web.metrics_token" }}
{{- if dig (splitList "." . | first) (splitList "." . | last) "" $.Values.settings }}
{{- fail (print "settings." . " would be readable in a ConfigMap; see values.yaml for the Secrets") }}
{{- end }}
{{- end }}
{{- if dig "model" "url" "" .Values.settings }}{{ fail "set model.url, not settings.model.url" }}{{ end }}
{{- mustMergeOverwrite $ours .Values.settings | toYaml }}
{{- end }}

{{/* Meets the restricted Pod Security Standard. */}}
{{- define "tripod.pod" -}}
automountServiceAccountToken: false
# A Service's variables would start with TRIPOD_, as settings do.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := pick .Values "nodeSelector" "tolerations" "runtimeClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "tripod.container" -}}
image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Time for daemon.drain_seconds to pass. */}}
{{- define "tripod.grace" -}}
terminationGracePeriodSeconds: {{ dig "daemon" "drain_seconds" 20 .Values.settings | add 25 }}
{{- end }}

{{/* The volumes and the mounts of a pod that reads tripod.yaml. */}}
{{- define "tripod.configVolumes" -}}
- {name: tmp, emptyDir: {}}
- name: config
  configMap: {name: {{ include "tripod.name" . }}-settings}
{{- with .Values.overrides }}
- {{ merge (dict "name" "overrides") . | toJson }}
{{- end }}
{{- end }}

{{- define "tripod.configMounts" -}}
- {name: tmp, mountPath: /tmp}
- {name: config, mountPath: /config, readOnly: true}
{{- if .Values.overrides }}
- {name: overrides, mountPath: /overrides, readOnly: true}
{{- end }}
{{- end }}

{{- define "tripod.configVariables" -}}
- {name: TRIPOD_CONFIG, value: /config/tripod.yaml}
- {name: TRIPOD_DATA_DIR, value: /data/tripod}
{{- end }}

{{- define "tripod.modelVariables" -}}
{{- with .Values.model }}
{{- if and .url .keySecret -}}
- {name: TRIPOD_MODEL_URL, value: {{ quote .url }}}
- name: TRIPOD_MODEL_KEY
  valueFrom:
    secretKeyRef: {name: {{ quote .keySecret }}, key: key}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ OWN-KEY OTHER-KEY): a pod gets no secret key but its own. */}}
{{- define "tripod.keyVolume" -}}
- name: keys
  secret:
    secretName: {{ (first .).Values.keySecret | quote }}
    defaultMode: 288 # 0440
    items:
      {{- range rest . }}
      - {key: {{ . }}, path: {{ . }}}
      {{- end }}
{{- end }}

{{/*
A pod that is a client of the coordinator. It shares the coordinator's node and volume, and so its
socket. Takes (list $ COMPONENT COMMAND CLAIM), and mounts the claim at /input.
*/}}
{{- define "tripod.clientPod" -}}
{{- $ := first . -}}
metadata:
  labels: {{- include "tripod.labels" (slice . 0 2) | nindent 4 }}
spec:
  {{- include "tripod.pod" $ | nindent 2 }}
  restartPolicy: Never
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {{- include "tripod.selector" (list $ "coordinator") | nindent 14 }}
  containers:
    - name: {{ index . 1 }}
      {{- include "tripod.container" $ | nindent 6 }}
      command: {{ index . 2 | toJson }}
      env:
        {{- include "tripod.configVariables" $ | nindent 8 }}
        - {name: TRIPOD_DAEMON_BY_HAND_ONLY, value: "true"}
      resources: {{ toJson $.Values.nightly.resources }}
      volumeMounts:
        {{- include "tripod.configMounts" $ | nindent 8 }}
        - {name: data, mountPath: /data}
        - {name: input, mountPath: /input, readOnly: true}
  volumes:
    {{- include "tripod.configVolumes" $ | nindent 4 }}
    - name: data
      persistentVolumeClaim: {claimName: data-{{ include "tripod.name" $ }}-coordinator-0}
    - name: input
      persistentVolumeClaim: {claimName: {{ last . | quote }}, readOnly: true}
{{- end }}

{{/* Selects the pods of (list $ COMPONENTS). */}}
{{- define "tripod.components" -}}
matchLabels: {{- include "tripod.release" (first .) | nindent 2 }}
matchExpressions:
  - {key: app.kubernetes.io/component, operator: In, values: {{ last . | toJson }}}
{{- end }}

{{/* A NetworkPolicy from (list $ NAME COMPONENTS RULES). */}}
{{- define "tripod.egress" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "tripod.metadata" (slice . 0 2) | nindent 2 }}
spec:
  podSelector: {{- include "tripod.components" (list (first .) (index . 2)) | nindent 4 }}
  policyTypes: [Egress]
  egress: {{- last . | toYaml | nindent 4 }}
{{- end }}
