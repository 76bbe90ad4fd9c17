id: sms/theft
title: Sends SMS messages to a server
summary: >-
  SMS content travels to the network with no action by the user. This is how one-time codes are
  stolen.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.004]
benign_uses: Backup and desktop-sync apps, and apps that read their own one-time code.
match:
  flow: {from: sms.read, to: network.send}
  where: {user_action: false}
tests: {matches: [sms_thief, sms-observer], near_misses: [sms_reader, backup, sms-observer-twin]}
