id: native/clipboard-theft
native: true
title: Sends what the user copies
summary: The clipboard reaches the network.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1115, T1041]
benign_uses: Remote desktops and clipboard sync.
match:
  flow: {from: clipboard.read, to: network.send}
tests: {matches: [clipboard_thief], near_misses: [hot_key]}
