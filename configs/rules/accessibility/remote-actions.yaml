id: accessibility/remote-actions
title: Operates other apps on remote command
summary: >-
  Data from a server or an SMS drives clicks, gestures or global actions of an accessibility
  service.
severity: suspicious
behaviour: Abusing Accessibility
category: trojan
attack: [T1453, T1516]
benign_uses: Remote support and automation tools.
match:
  all:
    - flow: {from: remote, to: accessibility.act, or_implicit: true}
      where: {user_action: false}
    # An app with no such service makes these calls only on its own views or notifications.
    - any:
        - component: {permission: android.permission.BIND_ACCESSIBILITY_SERVICE}
        - component: {action: android.accessibilityservice.AccessibilityService}
        - not: {app: {}}  # A DEX, whose service another manifest declares.
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
