id: capability/odd-endpoint
title: Names a chat bot, tunnel or onion address
summary: These let an operator receive data without running a server that can be traced.
severity: info
benign_uses: Feedback forms and developer tools.
match:
  uses: {capability: [network.bot, network.hidden_host]}
tests: {matches: [capable], near_misses: [dead_code]}
