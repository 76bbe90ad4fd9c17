id: fraud/install-referrer
title: Claims the credit for other apps' installs
summary: >-
  It learns which apps are installed, and sends the broadcast with which the app store tells an app
  who referred it, with no action by the user.
severity: suspicious
behaviour: Ads
category: adware
attack: [T1643]
benign_uses: App stores, and tools that test attribution.
match:
  all:
    - any:
        - all:
            - uses: {capability: ads.referrer, value: '^com\.'}
            - uses: {capability: ipc.send, api: Broadcast}
            # An app may pass on the referrer that it was given.
            - not: {uses: {capability: ads.referrer}, where: {action: com.android.vending.INSTALL_REFERRER}}
          same: class
        - all:
            - uses: {capability: ads.referrer, value: 'am broadcast'}
            - uses: {capability: command.exec}
          same: entry
      where: {user_action: false, library: false}
    - any:
        - component: {kind: receiver, action: android.intent.action.PACKAGE_ADDED}
        - uses: {capability: event.system, value: PACKAGE_ADDED}
          where: {library: false}
        - uses: {capability: apps.list, api: getInstalled}
          where: {library: false}
tests: {matches: [forged-referrer], near_misses: [forged-referrer-twin]}
