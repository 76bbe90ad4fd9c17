id: spy/screen
title: Captures the screen in the background and uploads
summary: What a service or receiver records travels to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1513]
benign_uses: Casting and remote support.
match:
  flow: {from: screen.capture, to: network.send}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
