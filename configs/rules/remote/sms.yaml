id: remote/sms
title: Sends SMS on a server's command
summary: A server's reply supplies or triggers an outgoing SMS, with no action by the user.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582]
benign_uses: SMS gateways and desktop messaging apps.
match:
  any:
    - flow: {from: network.receive, to: sms.send, or_implicit: true}
    - all:
        - flow: {from: web.bridge, to: sms.send}
        - uses: {capability: web.load, arguments: {position: 0, matches: '^https?:'}}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
