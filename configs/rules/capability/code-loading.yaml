id: capability/code-loading
title: Loads code at run time
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
match:
  uses: {capability: code.load}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
