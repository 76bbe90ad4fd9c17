id: capability/calls
title: Places or controls calls
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1616]
match:
  uses: {capability: [phone.call, phone.control]}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
