id: capability/call-log
title: Reads the call log
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1636.002]
match:
  uses: {capability: calllog.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
