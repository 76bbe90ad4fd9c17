{{- with $shards := .Values.shards }}
{{- if .batch }}
{{- $feed := required "shards.batch needs shards.feedClaim" .feedClaim }}
{{- $results := required "shards.batch needs shards.resultsClaim" .resultsClaim }}
{{- $run := sha256sum .batch | trunc 8 }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "tripod.metadata" (list $ "shard" (print "shard-" $run)) | nindent 2 }}
spec:
  completionMode: Indexed
  completions: {{ .count }}
  parallelism: {{ .parallelism }}
  backoffLimitPerIndex: 3
  template:
    metadata:
      labels: {{- include "tripod.labels" (list $ "shard") | nindent 8 }}
    spec:
      {{- include "tripod.pod" $ | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: shard
          {{- include "tripod.container" $ | nindent 10 }}
          command:
            - tripod-shards
            - run
            - {{ print "/results/" .batch | quote }}
            - $(SHARD)/{{ .count }}
            - {{ print "/input/" .path | quote }}
          env:
            {{- include "tripod.configVariables" $ | nindent 12 }}
            {{- include "tripod.modelVariables" $ | nindent 12 }}
            - {name: TRIPOD_DAEMON_PARALLEL_SAMPLES, value: {{ quote .slots }}}
            - {name: TMPDIR, value: /data}
            - name: SHARD
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
          resources: {{ toJson .resources }}
          volumeMounts:
            {{- include "tripod.configMounts" $ | nindent 12 }}
            - {name: data, mountPath: /data}
            - {name: input, mountPath: /input, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        {{- include "tripod.configVolumes" $ | nindent 8 }}
        - name: data
          emptyDir: {sizeLimit: {{ quote .scratch }}}
        - name: input
          persistentVolumeClaim: {claimName: {{ quote $feed }}, readOnly: true}
        - name: results
          persistentVolumeClaim: {claimName: {{ quote $results }}}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "tripod.metadata" (list $ "merge" (print "merge-" $run)) | nindent 2 }}
spec:
  backoffLimit: 3
  template:
    {{- $command := list "tripod-shards" "merge" "--wait" (print "/input/" .batch) (toString (int .count)) }}
    {{- include "tripod.clientPod" (list $ "merge" $command $results) | nindent 4 }}
{{- end }}
{{- end }}
