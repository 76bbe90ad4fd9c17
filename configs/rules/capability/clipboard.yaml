id: capability/clipboard
title: Reads the clipboard
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1414]
match:
  uses: {capability: clipboard.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
