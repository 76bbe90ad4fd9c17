id: data/out-of-band
title: Uses SMS to carry data or commands
summary: Private data leaves by SMS, or an incoming SMS chooses what the app does.
severity: info
attack: [T1644]
benign_uses: Anti-theft apps and forwarders.
match:
  any:
    - flow:
        from: [calllog.read, location.read, device.id, accessibility.read, notification.read, accounts.read,
               calendar.read, clipboard.read, keyboard.input]
        to: sms.send
    - flow: {from: sms.read, to: sms.send, source_api: 'Body|UserData|Pdu|query'}
    - flow:
        from: sms.read
        to: [command.exec, admin.lock, admin.wipe, admin.password, phone.call, audio.record, camera.capture,
             location.read, contacts.read, calllog.read, file.delete, package.uninstall, accessibility.act]
        or_implicit: true
  where: {user_action: false}
tests: {matches: [sms-command-location, sms-wipe], near_misses: [sms-command-location-twin, sms-wipe-twin]}
