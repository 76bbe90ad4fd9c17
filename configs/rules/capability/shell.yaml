id: capability/shell
title: Runs shell commands
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1623.001]
match:
  uses: {capability: command.exec}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
