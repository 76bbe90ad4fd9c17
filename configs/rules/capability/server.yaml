id: capability/server
title: Listens on a network port
summary: Whoever can reach the port can talk to the app.
severity: info
benign_uses: Test tools, file sharing and media proxies.
match:
  uses: {capability: network.listen}
tests: {matches: [capable], near_misses: [dead_code]}
