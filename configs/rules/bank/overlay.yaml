id: bank/overlay
title: Covers other apps with its own screen
summary: >-
  The app watches which app is in front and opens a window or page, and it either names finance apps
  or sends a password out.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1417.002, T1418]
benign_uses: App lockers.
match:
  all:
    - all:
        - uses: {capability: [apps.foreground, accessibility.app]}
        - uses: {capability: [window.add, web.load, ipc.send]}
      same: entry
      where: {user_action: false, entry: [service, receiver]}
    - any:
        - uses: {capability: apps.finance}
          at_least: 3
          where: {grade: present, library: false}
        - all:
            - uses: {capability: [apps.foreground, accessibility.app]}
            - any:
                - uses: {capability: apps.finance}
                - flow: {from: password.field, to: [network.send, sms.send]}
          same: entry
tests: {matches: [banker], near_misses: [wallet]}
