id: remote/call
title: Places or ends calls on remote command
summary: >-
  Data from a server or an SMS supplies or triggers a call or USSD request, with no action by the
  user.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1616]
benign_uses: Call-centre diallers.
match:
  flow: {from: remote, to: [phone.call, phone.control], or_implicit: true}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
