id: spy/screen
title: Captures the screen in the background and uploads
summary: A service or receiver records and sends data to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1513]
benign_uses: Casting and remote support.
match:
  any:
    - flow: {from: screen.capture, to: network.send}
    # The platform may write the recording to a file itself, where no flow can follow it.
    - all:
        - uses: {capability: screen.capture}
        - uses: {capability: network.send}
      same: entry
      where: {library: false}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
