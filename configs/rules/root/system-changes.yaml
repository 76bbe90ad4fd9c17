id: root/system-changes
title: Alters the system partition
summary: >-
  The app runs commands, and holds one that remounts or writes to the system, or turns SELinux off.
severity: suspicious
behaviour: Privilege Escalation
category: rootkit
attack: [T1623.001, T1645]
benign_uses: Tools for rooted devices.
match:
  all:
    - uses: {capability: root.tamper}
    - uses: {capability: command.exec}
  same: entry
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
