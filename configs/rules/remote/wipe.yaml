id: remote/wipe
title: Wipes the device on remote command
summary: Data from a server or an SMS decides whether the device is erased.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1626.001, T1630.002, T1662]
benign_uses: Device management and anti-theft apps.
match:
  flow: {from: remote, to: admin.wipe, or_implicit: true}
  where: {user_action: false}
tests: {matches: [remote_commands, sms-wipe], near_misses: [local_commands, sms-wipe-twin]}
