id: spy/accounts
title: Uploads the device's accounts unasked
summary: The list of accounts leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.005]
benign_uses: Sync adapters that sign in with an account.
match:
  any:
    - flow: {from: accounts.read, to: outside}
      where: {user_action: false, library: false}
    # Bundled SDKs do this in honest apps too, but not on these events.
    - flow: {from: accounts.read, to: outside}
      where:
        user_action: false
        entry: receiver
        action:
          - android.intent.action.BOOT_COMPLETED
          - android.intent.action.USER_PRESENT
          - android.intent.action.PHONE_STATE
          - android.provider.Telephony.SMS_RECEIVED
tests: {matches: [spy, collectors-interface], near_misses: [backup, collectors-interface-twin]}
