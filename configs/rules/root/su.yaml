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
    - all:
        - uses: {capability: command.exec}
        - any:
            - uses: {capability: root.shell, code: '\{"(/\S*/)?su"(, "-c"|\})'}
            # Elsewhere it may only be what a check for root looks for, so this needs a trigger too.
            - uses: {capability: root.shell}
              where:
                action: [android.intent.action.BOOT_COMPLETED, android.provider.Telephony.SMS_RECEIVED]
        - not: {uses: {capability: root.check}}
      same: class
      where: {library: false}
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
