id: bank/overlay
title: Covers other apps with its own screen
summary: >-
  The app watches which app is in front, and opens a web page or a form whose input leaves the
  device.
severity: suspicious
behaviour: Bank Stealing
category: banker
attack: [T1417.002, T1418]
benign_uses: Parental controls that show a web page.
match:
  all:
    - any:
        - uses: {capability: [apps.foreground, accessibility.app]}
        - all:
            - uses: {capability: apps.processes, api: AppProcesses}
            - uses: {capability: [apps.finance, web.form, window.add]}
          where: {library: false, within: 6}
      where: {user_action: false, background: true}
    - any:
        - uses: {capability: [window.add, ipc.send], api: 'Manager;->addView|startActivity'}
        - uses: {capability: apps.finance}
      where: {user_action: false, background: true}
    - any:
        - flow: {from: [password.field, text.field, web.bridge], to: outside}
          where: {background: true}
        - all:
            - uses: {capability: web.load}
            # Ad SDKs do both.
            - uses: {capability: [apps.foreground, accessibility.app, apps.processes]}
              where: {library: false}
            # A fixed page may be a reminder, unless it holds a form or stands in for a bank's.
            - any:
                - uses: {capability: web.form}
                - not: {uses: {capability: web.load, arguments: {position: 0, matches: '^(file:|[^…]+$)'}}}
                - all:
                    - uses: {capability: web.load, arguments: {position: 0, matches: '^https?:'}}
                    - uses: {capability: apps.finance}
                - flow: {from: apps.list, to: network.send, sink_api: loadUrl}
          where: {user_action: false, background: true}
  same: entry
tests: {matches: [banker, overlay-form], near_misses: [wallet, overlay-form-twin]}
