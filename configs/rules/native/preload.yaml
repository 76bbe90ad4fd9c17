id: native/preload
native: true
title: Has every process load a library
summary: It writes to /etc/ld.so.preload.
severity: suspicious
behaviour: Privilege Escalation
category: rootkit
attack: [T1574.006]
benign_uses: Auditing tools.
match:
  flow: {from: native.preload, to: [native.write, command.exec]}
tests: {matches: [preloader], near_misses: [key_reader]}
