id: native/ssh-key
native: true
title: Adds a key for logging in
summary: It writes to authorized_keys.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1098.004]
benign_uses: Provisioning agents.
match:
  flow: {from: native.ssh_keys, to: [native.write, command.exec]}
tests: {matches: [key_planter], near_misses: [key_reader]}
