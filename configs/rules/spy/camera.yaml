id: spy/camera
title: Uses the camera in the background and uploads
summary: A service or receiver records and sends data to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1512]
benign_uses: Video calls and anti-theft apps.
match:
  any:
    - flow: {from: camera.capture, to: network.send}
    # The platform may write the recording to a file itself, where no flow can follow it.
    - all:
        - uses: {capability: camera.capture}
        - uses: {capability: network.send}
      same: entry
      where: {library: false}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
