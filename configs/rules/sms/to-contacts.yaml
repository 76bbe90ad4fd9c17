id: sms/to-contacts
title: Sends SMS to the user's contacts unasked
summary: >-
  Data from the address book reaches an outgoing SMS with no action by the user. Worms spread this
  way.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582, T1636.003]
benign_uses: Birthday greeters and emergency alerts.
match:
  flow: {from: contacts.read, to: sms.send}
  where: {user_action: false}
tests: {matches: [spy, sms-worm], near_misses: [backup, sms-worm-twin]}
