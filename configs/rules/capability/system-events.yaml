id: capability/system-events
title: Starts by itself on system events
summary: A receiver runs when the device starts or is unlocked, or when a call or an SMS arrives.
severity: info
attack: [T1624.001]
benign_uses: Alarms, sync and messaging.
match:
  all:
    - component:
        kind: receiver
        action: &events
          - android.intent.action.BOOT_COMPLETED
          - android.intent.action.LOCKED_BOOT_COMPLETED
          - android.intent.action.USER_PRESENT
          - android.intent.action.PHONE_STATE
          - android.intent.action.NEW_OUTGOING_CALL
          - android.provider.Telephony.SMS_RECEIVED
    - uses:
        capability: [ipc.send, network.send, network.receive, sms.read, sms.parse, task.schedule]
      where: {entry: receiver, action: *events}
tests: {matches: [sms_reader], near_misses: [dead_code]}
