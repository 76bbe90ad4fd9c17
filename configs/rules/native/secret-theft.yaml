id: native/secret-theft
native: true
title: Sends stored passwords or keys
summary: A file of credentials is read, and its content reaches the network.
severity: malicious
behaviour: Privacy Stealing
category: spyware
attack: [T1552, T1041]
benign_uses: Backup tools.
match:
  flow: {from: native.secrets, to: network.send}
tests: {matches: [key_thief], near_misses: [key_reader]}
