id: spy/audio
title: Records audio in the background and uploads
summary: A service or receiver records and sends data to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1429]
benign_uses: Calls, voice assistants and baby monitors.
match:
  any:
    - flow: {from: audio.record, to: network.send}
    # The platform may write the recording to a file itself, where no flow can follow it.
    - all:
        - uses: {capability: audio.record}
        - uses: {capability: network.send}
      same: entry
      where: {library: false}
  where: {user_action: false, entry: [service, receiver]}
tests: {matches: [spy], near_misses: [backup]}
