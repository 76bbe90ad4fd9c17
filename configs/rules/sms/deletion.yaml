id: sms/deletion
title: Deletes SMS messages unasked
summary: >-
  Messages are deleted with no action by the user, by an app that cannot be the default SMS app.
severity: suspicious
behaviour: SMS/CALL
category: trojan
attack: [T1582]
benign_uses: Inbox cleaners.
match:
  all:
    - any:
        - uses: {capability: content.delete, arguments: {position: 0, matches: '^content://[sm]ms|Telephony\$'}}
        - all:
            - uses: {capability: sms.read}
            - uses: {capability: content.delete}
          same: method
      where: {user_action: false}
    - not: {component: {action: android.provider.Telephony.SMS_DELIVER}}
tests: {matches: [sms_thief], near_misses: [sms_reader]}
