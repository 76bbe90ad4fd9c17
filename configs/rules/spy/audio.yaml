id: spy/audio
title: Records audio in the background and uploads
summary: What a service or receiver records travels to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1429]
benign_uses: Calls, voice assistants and baby monitors.
match:
  flow: {from: audio.record, to: network.send}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
