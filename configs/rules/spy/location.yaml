id: spy/location
title: Tracks the location unasked
summary: >-
  The location leaves the device from a service, a receiver, a listener or a timer, with no action
  by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1430]
benign_uses: Fitness, fleet, weather and family-safety apps.
match:
  any:
    - flow: {from: location.read, to: outside}
      where: {background: true, library: false}
    # These run whenever the process starts, with or without a screen.
    - flow: {from: location.read, to: outside}
      where: {entry: [application, provider], library: false, within: 6}
    # On a screen, one fix may serve what the screen shows. A trail of them does not.
    - all:
        - flow: {from: location.read, to: outside}
        - uses: {capability: [task.repeat, task.delay, task.schedule, location.watch]}
      same: class
      where: {library: false}
    - flow: {from: location.read, to: outside, source_api: '^$'}  # From a listener.
      where: {library: false}
    - flow: {from: location.read, to: sms.send}
    # Bundled SDKs do this in honest apps too, but not on these events.
    - flow: {from: location.read, to: outside}
      where:
        entry: receiver
        action:
          - android.intent.action.BOOT_COMPLETED
          - android.intent.action.USER_PRESENT
          - android.intent.action.PHONE_STATE
          - android.provider.Telephony.SMS_RECEIVED
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
