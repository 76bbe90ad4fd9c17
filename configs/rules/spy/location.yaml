id: spy/location
title: Reports the location from the background
summary: >-
  The location leaves the device from a service, a receiver or a timer, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1430]
benign_uses: Fitness, fleet, weather and family-safety apps.
match:
  any:
    - flow: {from: location.read, to: [network.send, sms.send]}
      where: {user_action: false, background: true, library: false}
    - all:
        - flow: {from: location.read, to: [network.send, sms.send]}
        - uses: {capability: task.repeat}
      same: class
      where: {user_action: false, library: false}
    # Bundled SDKs do this in honest apps too, but not on these events.
    - flow: {from: location.read, to: [network.send, sms.send]}
      where:
        user_action: false
        entry: receiver
        action:
          - android.intent.action.BOOT_COMPLETED
          - android.intent.action.USER_PRESENT
          - android.intent.action.PHONE_STATE
          - android.provider.Telephony.SMS_RECEIVED
tests: {matches: [spy], near_misses: [backup]}
