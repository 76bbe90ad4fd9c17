id: spy/contacts
title: Uploads contacts unasked
summary: Data from contacts leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1636.003]
benign_uses: Backup apps, and messengers that look for friends.
match:
  flow: {from: contacts.read, to: network.send}
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
