id: ransom/password
title: Changes the lock-screen password unasked
summary: With no action by the user, the app sets a password that shuts the owner out.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1626.001, T1629.002, T1642]
benign_uses: Device management and anti-theft apps.
match:
  uses: {capability: admin.password}
  where: {user_action: false}
tests: {matches: [pin-locker], near_misses: [pin-locker-twin]}
