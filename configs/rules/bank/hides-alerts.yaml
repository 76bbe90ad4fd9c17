id: bank/hides-alerts
title: Removes notifications about codes or money
summary: >-
  The app picks out notifications that hold a code, or that come from a bank or a security app, and
  dismisses them.
severity: suspicious
behaviour: Tricky Behavior
category: banker
attack: [T1517, T1628.002]
benign_uses: Notification filters.
match:
  all:
    - uses: {capability: notification.dismiss}
    - uses: {capability: [apps.finance, apps.security, text.code]}
  same: class
  where: {user_action: false}
tests: {matches: [alert-remover], near_misses: [alert-remover-twin]}
