id: fraud/out-of-app-ads
title: Shows ads outside the app
summary: A system event, such as unlocking the device, starts a full-screen ad.
severity: suspicious
behaviour: Ads
category: adware
attack: [T1643]
benign_uses: Lock-screen reward apps.
match:
  uses: {capability: ads.show}
  where:
    user_action: false
    entry: receiver
    action:
      - android.intent.action.BOOT_COMPLETED
      - android.intent.action.USER_PRESENT
      - android.intent.action.PACKAGE_ADDED
      - android.intent.action.ACTION_POWER_CONNECTED
tests: {matches: [toll_fraud], near_misses: [carrier_tool]}
