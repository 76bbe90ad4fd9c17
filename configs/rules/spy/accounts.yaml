id: spy/accounts
title: Uploads the device's accounts from the background
summary: >-
  The list of accounts leaves the device from a service or receiver, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.005, T1646]
benign_uses: Sync adapters that sign in with an account.
match:
  any:
    - flow: {from: accounts.read, to: [network.send, sms.send]}
      where: {user_action: false, entry: [service, receiver], library: false}
    # Bundled SDKs do this in honest apps too, but not because the device started or an SMS came.
    - flow: {from: accounts.read, to: [network.send, sms.send]}
      where:
        user_action: false
        action: [android.intent.action.BOOT_COMPLETED, android.provider.Telephony.SMS_RECEIVED]
tests: {matches: [spy], near_misses: [backup]}
