apiVersion: v1
kind: ConfigMap
metadata: {{- include "tripod.metadata" (list . "settings") | nindent 2 }}
data:
  tripod.yaml: |
    {{- include "tripod.settings" . | trim | nindent 4 }}
