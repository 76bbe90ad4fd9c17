id: spy/call-log
title: Uploads the call log unasked
summary: Data from the call log leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.002]
benign_uses: Backup and caller-id apps.
match:
  flow: {from: calllog.read, to: outside}
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
