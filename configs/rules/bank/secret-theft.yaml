id: bank/secret-theft
title: Sends off a wallet's phrase or a card's code
summary: >-
  The app asks for a secret that no honest app would pass on in this way, and what is typed leaves
  the device.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1417.002]
benign_uses: Wallets that back the phrase up, and banking by SMS.
match:
  any:
    - all:
        - uses: {capability: text.secret}
        - flow: {from: [text.field, password.field], to: sms.send}
    - all:
        - uses: {capability: text.secret, value: '(?i)phrase|words'}
        - flow: {from: [text.field, password.field], to: network.send}
  same: class
tests: {matches: [phrase-thief], near_misses: [phrase-thief-twin]}
