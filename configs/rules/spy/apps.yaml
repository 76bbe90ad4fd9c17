id: spy/apps
title: Reports the installed apps from the background
summary: >-
  The list of apps leaves the device with no screen open or on a timer, or is searched for banks or
  security apps first. Operators choose their targets this way.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1418]
benign_uses: App stores, device management and advertising code.
match:
  any:
    - flow: {from: apps.list, to: outside}
      where: {background: true}
    - flow: {from: apps.list, to: outside}
      where: {entry: [application, provider]}
    - all:
        - flow: {from: apps.list, to: outside}
        - uses: {capability: [apps.finance, apps.security, task.repeat]}
      same: class
  where: {user_action: false, library: false, within: 6}
tests: {matches: [app-inventory], near_misses: [app-inventory-twin]}
