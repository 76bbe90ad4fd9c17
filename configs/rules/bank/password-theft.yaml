id: bank/password-theft
title: Sends a password by SMS or to a chat bot
summary: What the user types in a password field leaves by a channel that no honest sign-in uses.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1417.002]
match:
  any:
    - flow: {from: password.field, to: sms.send}
    - all:
        - flow: {from: password.field, to: network.send}
        - uses: {capability: network.bot}
      same: entry
tests: {matches: [fake_login], near_misses: [login]}
