id: bank/call-redirection
title: Changes the number that the user dials
summary: >-
  An outgoing call is sent to another number or dropped, so a call to a bank can reach someone else.
severity: suspicious
behaviour: SMS/CALL
category: banker
attack: [T1616]
benign_uses: Apps that add a dialling prefix.
match:
  any:
    - all:
        - uses: {capability: broadcast.result}
        # A dialler may put a prefix before the number that was dialled.
        - any:
            - not: {flow: {from: calllog.read, to: ipc.send, sink_api: setResultData}}
            - uses: {capability: broadcast.result, arguments: {position: 0, matches: '^\+?\d{3,}$'}}
            - uses: {capability: network.receive}
      same: entry
      where: {action: android.intent.action.NEW_OUTGOING_CALL}
    - uses: {capability: phone.control, api: redirectCall}
tests: {matches: [call-redirect], near_misses: [call-redirect-twin]}
