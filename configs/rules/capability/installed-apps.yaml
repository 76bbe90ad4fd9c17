id: capability/installed-apps
title: Lists the installed apps
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1418]
match:
  uses: {capability: apps.list}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
