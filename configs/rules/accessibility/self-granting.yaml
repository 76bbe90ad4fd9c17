id: accessibility/self-granting
title: Presses buttons on permission or install prompts
summary: >-
  An accessibility service names the system's permission or install prompts and presses buttons, so
  it can consent in the user's place.
severity: suspicious
behaviour: Privilege Escalation
category: trojan
attack: [T1453, T1516]
benign_uses: Automatic installers in app stores, and test tools.
match:
  all:
    - uses: {capability: [screen.consent, screen.button]}
    - uses: {capability: accessibility.act, api: 'performAction|dispatchGesture'}
  same: entry
  where: {user_action: false, entry: service}
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
