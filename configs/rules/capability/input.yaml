id: capability/input
title: Injects touches or keys
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1516]
match:
  uses: {capability: input.inject}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
