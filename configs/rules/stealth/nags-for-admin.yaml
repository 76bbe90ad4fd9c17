id: stealth/nags-for-admin
title: Asks for administrator rights again and again
summary: >-
  The prompt for administrator rights is raised from the background, or as soon as they are revoked.
severity: suspicious
behaviour: Privilege Escalation
category: trojan
attack: [T1626.001]
benign_uses: Device management.
match:
  all:
    - uses: {capability: admin.request}
    - uses: {capability: ipc.send, api: startActivity}
  same: method
  where: {user_action: false, background: true}
tests: {matches: [admin-nag], near_misses: [admin-nag-twin]}
