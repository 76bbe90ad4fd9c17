id: fraud/out-of-app-ads
title: Shows ads outside the app
summary: >-
  A service or a system event, such as unlocking the device, opens an ad, a web page or a link.
severity: suspicious
behaviour: Ads
category: adware
attack: [T1643]
benign_uses: Lock-screen reward apps.
match:
  any:
    - uses: {capability: ads.show}
      where: {background: true, library: false}
    - uses: {capability: ads.show}
      where: {action: android.intent.action.BOOT_COMPLETED}
    - flow: {from: network.receive, to: link.open, sink_api: startActivity, avoiding: 'File'}
      where: {background: true, library: false, within: 6}
    # A web page or a link opens over whatever the user is doing.
    - all:
        - any:
            - uses: {capability: ipc.send, api: startActivity}
              where:
                action:
                  - android.intent.action.USER_PRESENT
                  - android.intent.action.PACKAGE_ADDED
                  - android.intent.action.ACTION_POWER_CONNECTED
            - all:
                - uses: {capability: ipc.send, api: startActivity}
                  where: {through: '->onReceive\('}
                - uses: {capability: event.screen}
            - all:
                - uses: {capability: ipc.send, api: startActivity}
                  where: {background: true}
                - any:
                    - uses: {capability: task.schedule, api: 'Repeating|JobScheduler'}
                    - uses: {capability: [task.repeat, task.delay]}
                      where: {background: true}
            - uses: {capability: window.add, api: 'Manager;'}
              where: {background: true}
        - any:
            - all:
                - uses: {capability: web.load}
                - not: {uses: {capability: web.load, arguments: {position: 0, matches: '^file:'}}}
              same: method
            - all:
                - uses: {capability: ads.address}
                - uses: {capability: network.receive}
            - all:
                - any:
                    - flow: {from: network.receive, to: link.open, avoiding: 'File'}
                    - uses: {capability: intent.address, arguments: {position: 0, matches: &link '^(https?|market):'}}
                    - uses: {capability: intent.address, arguments: {position: 1, matches: *link}}
                - not: {uses: {capability: package.install}}
          where: {background: true}
        - any:  # See bank/overlay.
            - not: {uses: {capability: [apps.foreground, accessibility.app, apps.finance, web.form]}}
            - uses: {capability: ads.address}
      same: entry
      where: {library: false, within: 6}
  where: {user_action: false}
tests: {matches: [toll_fraud], near_misses: [carrier_tool]}
