id: fraud/calls
title: Places, answers or ends calls unasked
summary: >-
  A call to a fixed number goes out, or an incoming one is answered or ended, with no action by the
  user.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1616]
benign_uses: Call blockers, and alarm and hands-free apps.
match:
  all:
    - any:
        - any: &calls
            - all:
                - uses: {capability: phone.call}
                - any:
                    - uses: {capability: [intent.address, phone.call], arguments: {position: 1, matches: &number '^tel:[^…]+$'}}
                    - uses: {capability: intent.address, arguments: {position: 0, matches: *number}}
              same: method
            - uses: {capability: phone.call, arguments: {position: 0, matches: '^(tel:|\*)[^…]+$'}}
            - uses: {capability: phone.control, api: 'accept|answer|endCall'}
          where: {background: true, within: 6}
        - any: *calls
          where: {launcher: true, library: false, within: 2}
      where: {user_action: false}
    - not: {rule: bank/call-forwarding}
tests: {matches: [premium-dialler], near_misses: [premium-dialler-twin]}
