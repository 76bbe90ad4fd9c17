id: sms/unasked
title: Sends SMS unasked
summary: >-
  An SMS goes out as the app or the device starts, or with a fixed number or text, with no action by
  the user. It is not a reply.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582]
benign_uses: Activation by SMS.
match:
  all:
    - any:
        - uses: {capability: sms.send, arguments: {position: 0, matches: '^\+?\d+$'}}
        - all:
            - uses: {capability: sms.send, arguments: {position: 2, matches: '^[^…]+$'}}
            - not: {uses: {capability: [sms.read, phone.watch]}}
          same: entry
        - uses: {capability: sms.send}
          where: {action: [android.intent.action.BOOT_COMPLETED, android.intent.action.USER_PRESENT], within: 3}
        - uses: {capability: sms.send}
          where: {launcher: true, background: false, library: false, within: 3}
      where: {user_action: false}
    - not: {rule: [sms/premium, sms/forwarding, sms/to-contacts, remote/sms]}
tests: {matches: [sms-command-location], near_misses: [sms-forward-dynamic-twin, premium-table-twin]}
