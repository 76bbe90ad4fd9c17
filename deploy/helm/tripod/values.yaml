# docs/operations.md#kubernetes says how to install the chart. An unknown value is an error.

# Built from deploy/container/Containerfile. Every pod must run the same build.
image:
  repository: tripod
  tag: "" # By default the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret with coordinator.key, coordinator.pub, worker.key and worker.pub, from `tripod keygen`.
keySecret: tripod-keys

# Keys of tripod.yaml. They are kept in a ConfigMap, so put no secret here.
settings: {}

# Any volume source, such as {persistentVolumeClaim: {claimName: rules}}, laid out like configs/.
overrides: {}

model:
  url: "" # Without one, Tripod runs on its rules.
  name: ""
  keySecret: "" # A Secret with the entry `key`.
  egress: [] # NetworkPolicy egress rules that reach the backend.

webhook:
  secret: "" # A Secret with the entries `url` and `secret`, and perhaps `old_secret`.
  egress: [] # NetworkPolicy egress rules that reach the receiver.

web:
  enabled: false # The page, on the pod's loopback: reach it with `kubectl port-forward`.

metrics:
  from: [] # NetworkPolicy peers that may scrape port 9470.

networkPolicy:
  enabled: true
  dns:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: kube-system}

coordinator:
  storage: 100Gi
  storageClass: ""
  spoolClaim: "" # A claim that the coordinator watches as its spool.
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}

# A Deployment for each. With maxReplicas above replicas, an autoscaler moves between the two.
# The explorer and the reviewer run only if there is a model.
workers:
  extractor:
    replicas: 2
    maxReplicas: 0
    slots: 1 # Samples at once. Each may take extractor.memory_mib, which is 8 GiB.
    scratch: 40Gi
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 10Gi}
  ranker:
    replicas: 1
    maxReplicas: 0
    slots: 2
    scratch: 1Gi
    resources: &small
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 2Gi}
  explorer: &agent
    replicas: 1
    maxReplicas: 0
    slots: 2
    scratch: 1Gi
    resources: *small
  reviewer: *agent
  summarizer: *agent

# Submits what is new on a claim, waits, prints the digest, and applies retention.
nightly:
  feedClaim: "" # Without one there is no CronJob.
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  resources: *small

# One large feed, split by hash among pods that each have a store of their own, and then merged.
shards:
  batch: "" # Without a name there is no Job. A new name starts a new run.
  count: 8
  parallelism: 8
  feedClaim: "" # ReadOnlyMany or ReadWriteMany.
  path: . # Within that claim.
  resultsClaim: "" # ReadWriteMany.
  scratch: 100Gi
  resources:
    requests: {cpu: "2", memory: 2Gi}
    limits: {memory: 18Gi}
  slots: 2

# For every pod.
nodeSelector: {}
tolerations: []
runtimeClassName: ""
