{{- $us := list . "coordinator" -}}
apiVersion: v1
kind: Service
metadata: {{- include "tripod.metadata" $us | nindent 2 }}
spec:
  clusterIP: None
  # Workers must deliver their results to a coordinator that is draining.
  publishNotReadyAddresses: true
  selector: {{- include "tripod.selector" $us | nindent 4 }}
  ports:
    - {name: workers, port: 7447, targetPort: workers}
    - {name: metrics, port: 9470, targetPort: metrics}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "tripod.metadata" $us | nindent 2 }}
spec:
  # One daemon owns the store. Past one, shard.
  replicas: 1
  serviceName: {{ include "tripod.name" . }}-coordinator
  selector:
    matchLabels: {{- include "tripod.selector" $us | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tripod.labels" $us | nindent 8 }}
      annotations:
        checksum/settings: {{ include "tripod.settings" . | sha256sum }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "9470"
    spec:
      {{- include "tripod.pod" . | nindent 6 }}
      {{- include "tripod.grace" . | nindent 6 }}
      containers:
        - name: tripodd
          {{- include "tripod.container" . | nindent 10 }}
          command:
            - tripodd
            - --listen=0.0.0.0:7447
            - --key-file=/keys/coordinator.key
            - --allowed-keys=/keys/worker.pub
            - --stages=none
            {{- if .Values.coordinator.spoolClaim }}
            - --spool=/spool
            {{- end }}
          env:
            {{- include "tripod.configVariables" . | nindent 12 }}
            - {name: TRIPOD_WEB_METRICS_LISTEN, value: "0.0.0.0:9470"}
            {{- if .Values.web.enabled }}
            - {name: TRIPOD_WEB_LISTEN, value: "127.0.0.1:8470"}
            {{- end }}
            {{- with $secret := .Values.webhook.secret }}
            {{- range list "url" "secret" "old_secret" }}
            - name: TRIPOD_WEBHOOK_{{ upper . }}
              valueFrom:
                secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}, optional: {{ eq . "old_secret" }}}
            {{- end }}
            {{- end }}
          ports:
            - {name: workers, containerPort: 7447}
            - {name: metrics, containerPort: 9470}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 15
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources: {{ toJson .Values.coordinator.resources }}
          volumeMounts:
            {{- include "tripod.configMounts" . | nindent 12 }}
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: data, mountPath: /data}
            {{- if .Values.coordinator.spoolClaim }}
            - {name: spool, mountPath: /spool}
            {{- end }}
      volumes:
        {{- include "tripod.configVolumes" . | nindent 8 }}
        {{- include "tripod.keyVolume" (list . "coordinator.key" "worker.pub") | nindent 8 }}
        {{- with .Values.coordinator.spoolClaim }}
        - name: spool
          persistentVolumeClaim: {claimName: {{ quote . }}}
        {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.coordinator.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .Values.coordinator.storage }}}
