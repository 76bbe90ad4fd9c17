id: native/injection
native: true
title: Runs code inside another process
summary: One function writes to another process's memory and starts or steers a thread there.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1055]
benign_uses: Debuggers, profilers and accessibility tools.
match:
  all:
    - uses: {capability: native.remote_memory}
    - uses: {capability: native.remote_thread}
  same: method
tests: {matches: [injector, hollower], near_misses: [memory_patcher]}
