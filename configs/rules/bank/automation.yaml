id: bank/automation
title: Operates a bank's app
summary: >-
  An accessibility service names a bank's or a wallet's app, and presses buttons or fills in fields
  with no action by the user.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1453, T1516]
benign_uses: Password managers, and tools for testing such apps.
match:
  all:
    - uses: {capability: apps.finance}
    - uses: {capability: accessibility.act, api: 'performAction|dispatchGesture'}
  same: entry
  where: {user_action: false, entry: service, within: 6}
tests: {matches: [bank-clicker], near_misses: [bank-clicker-twin]}
