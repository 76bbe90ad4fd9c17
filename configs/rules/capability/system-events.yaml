id: capability/system-events
title: Starts by itself on system events
summary: A receiver runs when the device starts or is unlocked, or when a call or an SMS arrives.
severity: info
attack: [T1624.001]
benign_uses: Alarms, sync and messaging.
match:
  any:
    - all:
        - component:
            kind: receiver
            action: &events
              - android.intent.action.BOOT_COMPLETED
              - android.intent.action.LOCKED_BOOT_COMPLETED
              - android.intent.action.USER_PRESENT
              - android.intent.action.PHONE_STATE
              - android.intent.action.NEW_OUTGOING_CALL
              - android.intent.action.PACKAGE_ADDED
              - android.intent.action.ACTION_POWER_CONNECTED
              - android.net.conn.CONNECTIVITY_CHANGE
              - android.provider.Telephony.SMS_RECEIVED
        - uses:
            capability: [ipc.send, outside, remote, sms.parse, task.schedule, private, command.exec, window.add,
                         admin.lock, admin.wipe, component.toggle, file.list, broadcast.result]
          where: {entry: receiver, action: *events}
    - all:
        - uses: {capability: event.register}
        - uses: {capability: [event.system, event.screen]}
      same: method
      where: {user_action: false}
tests: {matches: [sms_reader], near_misses: [dead_code]}
