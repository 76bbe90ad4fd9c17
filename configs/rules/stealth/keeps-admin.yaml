id: stealth/keeps-admin
title: Resists losing its administrator rights
summary: >-
  When the user tries to revoke them, the app locks or wipes the device, or it blocks its own
  removal.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1626.001, T1629.001]
benign_uses: Parental controls and anti-theft apps.
match:
  any:
    - uses: {capability: [admin.lock, admin.password, admin.wipe]}
      where: {through: '->onDisableRequested\('}
    - uses: {capability: admin.restrict, api: setUninstallBlocked, code: 'getPackageName\('}
      where: {user_action: false}
tests: {matches: [admin-clings], near_misses: [admin-clings-twin]}
