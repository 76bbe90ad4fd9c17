id: remote/erase
title: Erases contacts or calls unasked
summary: >-
  All contacts, calls or calendar entries are deleted with no action by the user, or when a server
  or an SMS says so.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1662]
benign_uses: Sync and anti-theft apps.
match:
  all:
    - any:
        - flow: {from: remote, to: [content.delete, contacts.read, calllog.read], or_implicit: true}
        - uses: {capability: content.delete}
          where: {background: true}
        - uses: {capability: content.delete}
          where: {library: false, within: 3}
    - uses:
        capability: content.delete
        code: 'null, null\)'  # Every row.
        arguments: {position: 0, matches: 'Contacts|CallLog|Calendar|^content://(com.android.c|call_log)'}
  same: method
  where: {user_action: false}
tests: {matches: [contacts-eraser], near_misses: [contacts-eraser-twin]}
