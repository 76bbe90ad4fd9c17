id: spy/location
title: Reports the location from the background
summary: The location leaves the device from a service or receiver, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1430, T1646]
benign_uses: Fitness, fleet, weather and family-safety apps.
match:
  any:
    - flow: {from: location.read, to: [network.send, sms.send]}
      where: {user_action: false, entry: [service, receiver], library: false}
    # Bundled SDKs do this in honest apps too, but not because the device started or an SMS came.
    - flow: {from: location.read, to: [network.send, sms.send]}
      where:
        user_action: false
        action: [android.intent.action.BOOT_COMPLETED, android.provider.Telephony.SMS_RECEIVED]
tests: {matches: [spy], near_misses: [backup]}
