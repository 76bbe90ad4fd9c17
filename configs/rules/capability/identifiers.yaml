id: capability/identifiers
title: Reads identifiers of the device or SIM
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1426]
match:
  uses: {capability: device.id}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
