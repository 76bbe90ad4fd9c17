id: spy/clipboard
title: Uploads the clipboard unasked
summary: What the user copied leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1414]
benign_uses: Clipboard sync.
match:
  any:
    - flow: {from: clipboard.read, to: outside}
      where: {user_action: false, library: false}
    # Bundled SDKs do this in honest apps too, but not on these events.
    - flow: {from: clipboard.read, to: outside}
      where:
        user_action: false
        entry: receiver
        action:
          - android.intent.action.BOOT_COMPLETED
          - android.intent.action.USER_PRESENT
          - android.intent.action.PHONE_STATE
          - android.provider.Telephony.SMS_RECEIVED
tests: {matches: [spy], near_misses: [backup]}
