id: remote/erase
title: Erases contacts or calls unasked
summary: >-
  The call log is deleted from the background, or a server or an SMS decides whether it, the
  contacts or the calendar are.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1662]
benign_uses: Sync and anti-theft apps.
match:
  any:
    - uses:
        capability: content.delete
        arguments: {position: 0, matches: 'CallLog|^content://call_log'}
      where: {background: true}
    - all:
        - flow: {from: remote, to: [content.delete, contacts.read, calllog.read], or_implicit: true}
        - uses:
            capability: content.delete
            arguments: {position: 0, matches: 'Contacts|CallLog|Calendar|^content://(com.android.c|call_log)'}
      same: method
  where: {user_action: false}
tests: {matches: [contacts-eraser], near_misses: [contacts-eraser-twin]}
