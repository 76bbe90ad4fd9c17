id: remote/erase
title: Erases contacts or calls on remote command
summary: Data from a server or an SMS decides whether contacts or the call log are deleted.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1662]
benign_uses: Sync and anti-theft apps.
match:
  all:
    - flow: {from: [network.receive, sms.read], to: [contacts.read, calllog.read], or_implicit: true}
    - uses:
        capability: content.delete
        arguments: {position: 0, matches: 'ContactsContract|CallLog|^content://(com.android.contacts|call_log)'}
  same: method
  where: {user_action: false}
tests: {matches: [contacts-eraser], near_misses: [contacts-eraser-twin]}
