# Turns on every part of the chart.
settings:
  daemon: {drain_seconds: 60}
  model: {sample_tokens: 2000000}
overrides:
  persistentVolumeClaim: {claimName: rules}
image:
  pullSecrets: [{name: registry}]
model:
  url: http://model.invalid:8080/v1
  name: some-model
  keySecret: model
  egress:
    - to: [{podSelector: {matchLabels: {app: model}}}]
      ports: [{port: 8080}]
webhook:
  secret: webhook
  egress:
    - to: [{ipBlock: {cidr: 192.0.2.0/24}}]
      ports: [{port: 443}]
web: {enabled: true}
metrics:
  from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
coordinator: {storageClass: fast, spoolClaim: spool}
workers:
  extractor: {maxReplicas: 20}
nightly: {feedClaim: feeds}
shards: {batch: archive-2026, count: 3, feedClaim: archive, resultsClaim: results}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: malware, operator: Exists}]
