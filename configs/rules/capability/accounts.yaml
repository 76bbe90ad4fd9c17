id: capability/accounts
title: Reads the device's accounts
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1636.005]
match:
  uses: {capability: accounts.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
