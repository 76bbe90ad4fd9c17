id: spy/keyboard
title: Sends what is typed on its keyboard off the device
summary: >-
  The app is a keyboard, and keys or the text around the cursor travel to the network or an SMS.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1417.001]
benign_uses: Keyboards that predict or translate on a server.
match:
  all:
    - flow: {from: keyboard.input, to: outside}
    - component: {permission: android.permission.BIND_INPUT_METHOD}
tests: {matches: [keyboard-logger], near_misses: [keyboard-logger-twin]}
