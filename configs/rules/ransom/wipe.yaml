id: ransom/wipe
title: Wipes the device unasked
summary: The device is erased with no action by the user, and not because of wrong passwords.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1626.001, T1630.002, T1662]
benign_uses: Device management and anti-theft apps.
match:
  all:
    - uses: {capability: admin.wipe}
      where: {user_action: false}
    - not:
        uses: {capability: admin.wipe}
        where: {through: '->onPasswordFailed\('}
    - not: {rule: remote/wipe}
tests: {matches: [timed-wipe], near_misses: [timed-wipe-twin]}
