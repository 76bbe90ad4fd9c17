apiVersion: v2
name: tripod
description: Static triage of Android apps, with a coordinator and scalable workers
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
