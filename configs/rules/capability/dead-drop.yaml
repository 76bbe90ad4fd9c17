id: capability/dead-drop
title: Reads from a paste site
summary: A public page can tell an app where its operator's server is now.
severity: info
attack: [T1481.001]
benign_uses: Small apps that keep their settings there.
match:
  all:
    - uses: {capability: network.hidden_host, value: 'bin\.|paste|rentry'}
    - uses: {capability: network.receive}
  same: entry
tests: {matches: [survey], near_misses: [survey-twin]}
