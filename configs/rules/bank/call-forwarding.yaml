id: bank/call-forwarding
title: Forwards the user's calls unasked
summary: >-
  The app dials a call-forwarding code with no action by the user, which diverts a bank's calls.
severity: suspicious
behaviour: SMS/CALL
category: banker
attack: [T1616]
benign_uses: Voicemail apps.
match:
  all:
    - uses: {capability: phone.forwarding}
    - uses: {capability: phone.call}
  same: entry
  where: {user_action: false}
tests: {matches: [banker], near_misses: [wallet]}
