id: spy/camera
title: Uses the camera in the background and uploads
summary: What a service or receiver records travels to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1512]
benign_uses: Video calls and anti-theft apps.
match:
  flow: {from: camera.capture, to: network.send}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
