id: stealth/unknown-sources
title: Allows apps from unknown sources
summary: The app itself changes the setting that limits installs to the store.
severity: suspicious
behaviour: Privilege Escalation
category: trojan
attack: [T1632.001]
benign_uses: Device management.
match:
  all:
    - uses: {capability: settings.sources}
    - uses: {capability: [settings.write, command.exec]}
  same: class
  where: {user_action: false}
tests: {matches: [survey], near_misses: [survey-twin]}
