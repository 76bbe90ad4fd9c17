id: spy/clipboard
title: Uploads the clipboard unasked
summary: Data from the clipboard leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1414, T1646]
benign_uses: Clipboard sync, and apps that open a copied link.
match:
  flow: {from: clipboard.read, to: [network.send, sms.send]}
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
