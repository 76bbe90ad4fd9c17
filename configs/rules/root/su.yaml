id: root/su
title: Asks for a root shell unasked
summary: The app runs su with no action by the user.
severity: suspicious
behaviour: Privilege Escalation
category: rootkit
attack: [T1623.001]
benign_uses: Tools for rooted devices, and crude checks for root.
match:
  uses:
    capability: command.exec
    arguments: {position: 0, matches: '^(/\S*/)?su( |$)'}
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
