id: data/apps-sent
title: Sends the list of apps to a server
summary: Advertising and device-management code commonly does this.
severity: info
attack: [T1418]
match:
  flow: {from: apps.list, to: network.send}
tests: {matches: [fingerprint-boot], near_misses: [fingerprint-boot-twin]}
