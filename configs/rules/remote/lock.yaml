id: remote/lock
title: Locks the device on remote command
summary: Data from a server or an SMS decides whether the screen is locked or its password changed.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1626.001, T1629.002]
benign_uses: Device management and anti-theft apps.
match:
  flow: {from: remote, to: [admin.lock, admin.password], or_implicit: true}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
