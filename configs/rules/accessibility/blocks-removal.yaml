id: accessibility/blocks-removal
title: Watches for attempts to remove it
summary: >-
  One class names the screens that uninstall or stop an app and acts through accessibility, so it
  can close them.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1453, T1629.001]
benign_uses: Parental controls and app lockers.
match:
  all:
    - uses: {capability: screen.removal}
    - uses: {capability: accessibility.act}
  same: class
  where: {user_action: false, entry: service}
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
