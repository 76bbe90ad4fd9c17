id: native/credential-dump
native: true
title: Dumps the process that holds Windows credentials
summary: It names lsass.exe and writes a dump of a process.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1003.001]
benign_uses: Diagnostic tools.
match:
  all:
    - uses: {capability: native.lsass}
    - uses: {capability: native.dump}
tests: {matches: [credential_dumper], near_misses: [memory_patcher]}
