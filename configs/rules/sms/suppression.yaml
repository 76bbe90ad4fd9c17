id: sms/suppression
title: Keeps incoming SMS from the user
summary: A receiver of incoming SMS stops the broadcast, so that other apps do not see the message.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582]
benign_uses: Spam blockers for Android before 4.4.
match:
  any:
    - uses: {capability: broadcast.abort}
      where: {entry: receiver, action: android.provider.Telephony.SMS_RECEIVED}
    # A receiver that is registered in code.
    - flow: {from: sms.read, to: broadcast.abort, or_implicit: true}
    - all:
        - uses: {capability: broadcast.abort}
        - uses: {capability: [sms.read, sms.parse]}
      same: class
tests: {matches: [sms_thief], near_misses: [sms_reader]}
