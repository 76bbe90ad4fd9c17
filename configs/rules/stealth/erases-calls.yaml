id: stealth/erases-calls
title: Removes calls from the log unasked
summary: >-
  The call log is deleted from in the background, which hides calls that the app made or diverted.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1630]
benign_uses: Call blockers and privacy cleaners.
match:
  all:
    - uses: {capability: content.delete, arguments: {position: 0, matches: 'CallLog|^content://call_log'}}
      where: {user_action: false, background: true}
    - not: {rule: remote/erase}
tests: {matches: [call-eraser], near_misses: [call-eraser-twin]}
