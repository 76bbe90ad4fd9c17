id: capability/location
title: Reads the location
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1430]
match:
  uses: {capability: [location.read, location.watch]}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
