id: fraud/miner
title: Mines cryptocurrency unasked
summary: >-
  Code that runs with no action by the user names a mining pool, protocol or program, and can start
  or reach it.
severity: suspicious
behaviour: Miner
category: trojan
benign_uses: Mining apps that the user chose.
match:
  all:
    - any:
        - uses: {capability: mining.pool}
        - all:
            - uses: {capability: mining.terms}
              at_least: 2
            - uses: {capability: crypto.digest}
          where: {background: true, library: false, within: 6}
    # A page of statistics names pools too, but does no work.
    - any:
        - uses: {capability: [command.exec, network.socket, code.native, code.load, web.load]}
        - all:
            - uses: {capability: network.send}
            - uses: {capability: crypto.digest}
  same: entry
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
