id: capability/peers
title: Lists paired devices or open connections
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1421]
match:
  uses: {capability: network.peers}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
