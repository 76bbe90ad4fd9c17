id: accessibility/self-granting
title: Presses buttons on permission or install prompts
summary: >-
  One class names the system's permission or install screens and acts through accessibility, so it
  can consent in the user's place.
severity: suspicious
behaviour: Privilege Escalation
category: trojan
attack: [T1453, T1516]
benign_uses: Automatic installers in app stores, and test tools.
match:
  all:
    - uses: {capability: screen.consent}
    - uses: {capability: accessibility.act}
  same: class
  where: {user_action: false, entry: service}
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
