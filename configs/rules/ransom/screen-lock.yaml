id: ransom/screen-lock
title: Keeps the user out of the device
summary: >-
  The app locks the screen at start-up or again and again, or covers it and holds a demand for payment.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1629.002]
benign_uses: Parental controls.
match:
  any:
    - uses: {capability: admin.lock}
      where: {action: android.intent.action.USER_PRESENT}
    - uses: {capability: admin.lock}
      where: {action: android.intent.action.BOOT_COMPLETED}
    - all:
        - uses: {capability: admin.lock}
        - uses: {capability: [task.repeat, event.screen]}
      same: class
    - all:
        - uses: {capability: admin.lock}
        - uses: {capability: task.delay}
      same: method
      where: {background: true}
    - all:
        - uses: {capability: ransom.note}
        - uses: {capability: [window.add, screen.pin, admin.lock], api: 'Manager;|LockTask'}
    # Its screen comes back as soon as it is left.
    - all:
        - uses: {capability: ransom.note}
        - uses: {capability: ipc.send, api: startActivity}
          where: {through: '->on(Pause|Stop|UserLeaveHint)\(', within: 2}
  where: {user_action: false}
tests: {matches: [window-locker], near_misses: [window-locker-twin]}
