id: bank/clipper
title: Swaps a wallet address into the clipboard
summary: >-
  One class reads the clipboard, holds a cryptocurrency address and writes to the clipboard, with no
  action by the user.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1414, T1641.001]
match:
  all:
    - uses: {capability: [clipboard.read, clipboard.watch]}
    - uses: {capability: wallet.address}
    - uses: {capability: clipboard.write}
  same: class
  where: {user_action: false}
tests: {matches: [banker], near_misses: [wallet]}
