id: combined/rootkit
title: Takes root and alters the system
summary: >-
  With no action by the user, the app runs su, changes the system and turns off protection or
  installs an app.
severity: malicious
behaviour: Privilege Escalation
category: rootkit
match:
  all:
    - rule: [root/su, root/exploit]
    - rule: root/system-changes
    - rule: [stealth/disables-protection, dropper/embedded-app]
tests: {matches: [rooter], near_misses: [root_checker]}
