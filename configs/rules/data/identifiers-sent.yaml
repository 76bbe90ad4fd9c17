id: data/identifiers-sent
title: Sends device identifiers to a server
summary: Analytics and advertising code commonly does this.
severity: info
attack: [T1426]
benign_uses: Analytics, advertising and licensing.
match:
  flow: {from: device.id, to: network.send}
tests: {matches: [capable], near_misses: [dead_code]}
