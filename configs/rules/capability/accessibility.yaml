id: capability/accessibility
title: Runs an accessibility service
summary: Once the user turns it on, the service can read or operate other apps.
severity: info
attack: [T1453]
benign_uses: Screen readers, password managers and automation tools.
match:
  all:
    - component: {permission: android.permission.BIND_ACCESSIBILITY_SERVICE}
    - uses: {capability: [accessibility.read, accessibility.act]}
      where: {entry: service, library: false}
tests: {matches: [screen_reader], near_misses: [dead_code]}
