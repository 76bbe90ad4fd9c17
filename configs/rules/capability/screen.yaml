id: capability/screen
title: Captures the screen
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1513]
match:
  uses: {capability: screen.capture}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
