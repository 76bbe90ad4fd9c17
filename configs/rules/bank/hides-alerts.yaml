id: bank/hides-alerts
title: Removes notifications about codes or money
summary: >-
  The app picks out notifications that warn of a payment, or that come from a bank or a security app, and
  dismisses them.
severity: suspicious
behaviour: Tricky Behavior
category: banker
attack: [T1517, T1628.002]
benign_uses: Notification filters.
match:
  all:
    - all:
        - uses: {capability: notification.dismiss}
        - uses: {capability: [apps.finance, apps.security, text.alert]}
      same: class
      where: {user_action: false}
    # A helper that takes over an alert still lets the user have it.
    - not: {flow: {from: notification.read, to: [text.show, clipboard.write, file.write]}}
tests: {matches: [alert-remover], near_misses: [alert-remover-twin]}
