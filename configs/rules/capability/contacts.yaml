id: capability/contacts
title: Reads contacts
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1636.003]
match:
  uses: {capability: contacts.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
