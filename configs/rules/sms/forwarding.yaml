id: sms/forwarding
title: Forwards SMS messages to another number
summary: >-
  The text of a message that the device received is sent on by SMS, with no action by the user.
severity: suspicious
behaviour: SMS/CALL
category: spyware
attack: [T1636.004, T1582]
benign_uses: Forwarders that the user sets up.
match:
  # The body only: an automatic reply sends the sender's address back to sendTextMessage too.
  flow: {from: sms.read, to: sms.send, source_api: 'Body|UserData|Pdu|query|CONTENT_URI|^$'}
  where: {user_action: false}
tests: {matches: [sms_thief], near_misses: [sms_reader]}
