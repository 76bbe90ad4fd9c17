id: capability/connection
title: Reads the kind of network connection
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1422.001]
match:
  uses: {capability: network.state}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
