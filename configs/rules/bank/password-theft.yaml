id: bank/password-theft
title: Takes a password in a way that no sign-in does
summary: >-
  What the user types in a password field leaves by SMS or to a chat bot, or is asked for in a window
  over other apps.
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
    # No honest sign-in floats over other apps.
    - all:
        - flow: {from: password.field, to: network.send}
        - uses: {capability: window.add, api: 'Manager;'}
      same: entry
      where: {background: true}
tests: {matches: [fake_login], near_misses: [login]}
