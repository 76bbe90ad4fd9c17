{{- if .Values.nightly.feedClaim }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "tripod.metadata" (list . "nightly") | nindent 2 }}
spec:
  schedule: {{ quote .Values.nightly.schedule }}
  timeZone: {{ quote .Values.nightly.timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        {{- $command := list "tripod-nightly" "/input" "/data/nightly" }}
        {{- include "tripod.clientPod" (list . "nightly" $command .Values.nightly.feedClaim) | nindent 8 }}
{{- end }}
