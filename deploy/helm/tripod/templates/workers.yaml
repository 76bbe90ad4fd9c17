{{- range $stage, $worker := .Values.workers }}
{{- if or $.Values.model.url (not (has $stage (list "explorer" "reviewer"))) }}
{{- $us := list $ $stage }}
{{- $scales := gt (int $worker.maxReplicas) (int $worker.replicas) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tripod.metadata" $us | nindent 2 }}
spec:
  {{- if not $scales }}
  replicas: {{ $worker.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "tripod.selector" $us | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tripod.labels" $us | nindent 8 }}
    spec:
      {{- include "tripod.pod" $ | nindent 6 }}
      {{- include "tripod.grace" $ | nindent 6 }}
      containers:
        - name: {{ $stage }}
          {{- include "tripod.container" $ | nindent 10 }}
          command:
            - tripod-node
            - --join={{ include "tripod.name" $ }}-coordinator:7447
            - --key-file=/keys/worker.key
            - --coordinator-key=/keys/coordinator.pub
            - --stages={{ $stage }}
            - --slots={{ $worker.slots }}
            - --data-dir=/scratch/tripod
          env:
            - {name: TRIPOD_LOG_FORMAT, value: {{ dig "log" "format" "json" $.Values.settings }}}
            - {name: TRIPOD_DAEMON_DRAIN_SECONDS, value: {{ dig "daemon" "drain_seconds" 20 $.Values.settings | int | quote }}}
            {{- if not (has $stage (list "extractor" "ranker")) }}
            {{- include "tripod.modelVariables" $ | nindent 12 }}
            {{- end }}
          readinessProbe:
            exec:
              command: [test, -e, /scratch/tripod/joined]
          resources: {{ toJson $worker.resources }}
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: scratch, mountPath: /scratch}
      volumes:
        {{- include "tripod.keyVolume" (list $ "worker.key" "coordinator.pub") | nindent 8 }}
        - name: scratch
          emptyDir: {sizeLimit: {{ quote $worker.scratch }}}
{{- if $scales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "tripod.metadata" $us | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "tripod.name" $ }}-{{ $stage }}}
  minReplicas: {{ max 1 $worker.replicas }}
  maxReplicas: {{ $worker.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
{{- end }}
{{- end }}
{{- end }}
