id: spy/notifications
title: Sends other apps' notifications off the device
summary: Notifications, which carry messages and one-time codes, travel to the network or an SMS.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1517, T1646]
benign_uses: Watch companions and desktop mirrors.
match:
  flow: {from: notification.read, to: [network.send, sms.send]}
  where: {user_action: false}
tests: {matches: [banker], near_misses: [wallet]}
