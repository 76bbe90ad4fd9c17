id: accessibility/text-sent-out
title: Sends other apps' screen text off the device
summary: >-
  Text that an accessibility service reads from other apps, which includes what the user types,
  travels to the network or an SMS.
severity: suspicious
behaviour: Abusing Accessibility
category: spyware
attack: [T1453, T1417.001]
benign_uses: Screen translators and remote support.
match:
  all:
    - flow: {from: accessibility.read, to: outside}
      where: {user_action: false}
    # An app with no such service makes these calls only on its own views or notifications.
    - any:
        - component: {permission: android.permission.BIND_ACCESSIBILITY_SERVICE}
        - component: {action: android.accessibilityservice.AccessibilityService}
        - not: {app: {}}  # A DEX, whose service another manifest declares.
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
