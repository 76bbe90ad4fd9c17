id: capability/http
title: Talks to servers over HTTP
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1437.001]
match:
  any:
    - all:
        - uses: {capability: network.http}
        - uses: {capability: [network.send, network.receive]}
      same: entry
    - uses: {capability: web.load, arguments: {position: 0, matches: '^https?:'}}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
