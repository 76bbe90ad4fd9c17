id: spy/audio
title: Records audio unasked and uploads it
summary: What the microphone hears travels to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1429]
benign_uses: Calls, voice assistants and baby monitors.
match:
  all:
    - flow: {from: audio.record, to: network.send}
    - uses: {capability: audio.record}  # A recorder's file may hold only pictures.
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
