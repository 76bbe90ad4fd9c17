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
    # An exported receiver with an action of its own runs when another program on the device asks.
    - any:
        - uses: &su
            capability: command.exec
            arguments: {position: 0, matches: '^(/\S*/)?su( |$)'}
          where: {entry: [activity, application, service, provider, main, callback]}
        - uses: *su
          where: {entry: receiver, exported: false}
        - uses: *su
          where:
            action:
              - android.intent.action.BOOT_COMPLETED
              - android.intent.action.LOCKED_BOOT_COMPLETED
              - android.intent.action.USER_PRESENT
              - android.intent.action.PHONE_STATE
              - android.intent.action.PACKAGE_ADDED
              - android.intent.action.ACTION_POWER_CONNECTED
              - android.net.conn.CONNECTIVITY_CHANGE
              - android.provider.Telephony.SMS_RECEIVED
    - all:
        - uses: {capability: command.exec}
        - any:
            - uses: {capability: root.shell, code: '\{"(/\S*/)?su"(, "-c"|\})|\.add\("su"\)'}
            # Elsewhere it may only be what a check for root looks for, so this needs a trigger too.
            - uses: {capability: root.shell}
              where:
                action: [android.intent.action.BOOT_COMPLETED, android.provider.Telephony.SMS_RECEIVED]
        - not: {uses: {capability: root.check}}
      same: class
      where: {library: false}
    # The word may reach a helper that runs it by a way that is not followed.
    - all:
        - uses: {capability: command.exec}
        - uses: {capability: root.shell, value: '^su$'}
        - not: {uses: {capability: command.exec, arguments: {position: 0}}}
        - not: {uses: {capability: root.check}}
      same: entry
      where: {action: android.intent.action.BOOT_COMPLETED, library: false, within: 4}
  where: {user_action: false}
tests: {matches: [rooter], near_misses: [root_checker]}
