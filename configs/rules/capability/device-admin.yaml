id: capability/device-admin
title: Uses device-administrator powers
summary: Once the user grants them, the app can lock, wipe or restrict the device.
severity: info
attack: [T1626.001]
benign_uses: Device management and anti-theft apps.
match:
  all:
    - component: {permission: android.permission.BIND_DEVICE_ADMIN}
    - uses: {capability: [admin.lock, admin.wipe, admin.password, admin.restrict]}
tests: {matches: [local_commands], near_misses: [dead_code]}
