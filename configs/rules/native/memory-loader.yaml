id: native/memory-loader
native: true
title: Runs a downloaded program from memory
summary: Received data is run without being saved.
severity: malicious
behaviour: Stealthy Download
category: trojan
attack: [T1105, T1620]
match:
  flow: {from: network.receive, to: native.memory_exec}
tests: {matches: [memory_loader], near_misses: [client]}
