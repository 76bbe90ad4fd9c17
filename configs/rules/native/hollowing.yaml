id: native/hollowing
native: true
title: Replaces the image of a new process
summary: One function starts a process, unmaps its image and writes another in its place.
severity: malicious
behaviour: Tricky Behavior
category: trojan
attack: [T1055.012]
match:
  all:
    - uses: {capability: command.exec}
    - uses: {capability: native.unmap}
    - uses: {capability: native.remote_memory}
  same: method
tests: {matches: [hollower], near_misses: [injector]}
