id: root/su
title: Asks for a root shell unasked
summary: The app runs su with no action by the user.
severity: suspicious
behaviour: Privilege Escalation
category: rootkit
attack: [T1623.001]
benign_uses: Tools for rooted devices, and crude checks for root.
match:
  any:
    - uses:
        capability: command.exec
        arguments: {position: 0, matches: '^(/\S*/)?su( |$)'}
    # In an array of words it may only be the `which su` of a root check, so this needs a trigger too.
    - all:
        - uses: {capability: root.shell}
        - uses: {capability: command.exec}
      same: class
      where:
        library: false
        action: [android.intent.action.BOOT_COMPLETED, android.provider.Telephony.SMS_RECEIVED]
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
