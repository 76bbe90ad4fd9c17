id: accessibility/blocks-removal
title: Watches for attempts to remove it
summary: >-
  An accessibility service names the screens that uninstall or stop an app, and can close them.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1453, T1629.001]
benign_uses: Parental controls and app lockers.
match:
  any:
    - all:
        - uses: {capability: screen.removal}
        - uses: {capability: accessibility.act}
    - all:
        - uses: {capability: [screen.settings, screen.consent]}
        - uses: {capability: accessibility.act, api: performGlobalAction}
  same: entry
  where: {user_action: false, entry: service}
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
