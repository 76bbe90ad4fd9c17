id: ransom/screen-lock
title: Keeps the user out of the device
summary: >-
  The app locks the screen whenever it is unlocked, or covers it and holds a demand for payment.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1629.002]
benign_uses: Parental controls.
match:
  any:
    - uses: {capability: admin.lock}
      where: {action: android.intent.action.USER_PRESENT}
    - all:
        - uses: {capability: ransom.note}
        - uses: {capability: [window.add, screen.pin, admin.lock], api: 'Manager;|LockTask'}
  where: {user_action: false}
tests: {matches: [window-locker], near_misses: [window-locker-twin]}
