id: capability/processes
title: Lists running processes
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1424]
match:
  uses: {capability: apps.processes}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
