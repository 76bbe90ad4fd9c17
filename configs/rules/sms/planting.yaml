id: sms/planting
title: Puts messages in the inbox unasked
summary: >-
  A message that nobody sent is added to the inbox, by an app that cannot be the default SMS app.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582]
benign_uses: Backup apps.
match:
  all:
    - uses: {capability: content.insert, arguments: {position: 0, matches: '^content://sms(/inbox)?/?$|Sms\$Inbox'}}
      where: {user_action: false}
    - not: {component: {action: android.provider.Telephony.SMS_DELIVER}}
tests: {matches: [planted-sms], near_misses: [planted-sms-twin]}
