id: bank/clipper
title: Swaps a wallet address into the clipboard
summary: The app reads the clipboard and writes an address to it, with no action by the user.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1414, T1641.001]
match:
  all:
    - uses: {capability: [clipboard.read, clipboard.watch]}
    - uses: {capability: clipboard.write}
    - any:
        - uses: {capability: wallet.address}
        # A wallet may tidy an address that was copied, but it writes back the same one.
        - all:
            - uses: {capability: wallet.pattern}
            - any:
                - not: {flow: {from: clipboard.read, to: clipboard.write}}
                - flow: {from: clipboard.read, to: clipboard.write, via: 'replace\w*\(.*, ("[^"]{6}|[^"])'}
        - all:
            - uses: {capability: clipboard.watch}
            - flow: {from: network.receive, to: clipboard.write}
          where: {within: 6}
        # Each copy is replaced by a text that has nothing to do with it.
        - all:
            - uses: {capability: clipboard.watch}
            - uses: {capability: clipboard.text, arguments: {position: 1, matches: '^[^\s…]{16,}$'}}
        # What was copied decides whether something else takes its place.
        - all:
            - flow: {from: clipboard.read, to: clipboard.write, or_implicit: true}
            - any:
                - uses: {capability: clipboard.text, arguments: {position: 1, matches: '^[^\s…]{6,}$'}}
                - flow: {from: network.receive, to: clipboard.write}
          where: {within: 6, library: false}
  same: entry
  where: {user_action: false}
tests: {matches: [banker], near_misses: [wallet]}
