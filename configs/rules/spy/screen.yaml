id: spy/screen
title: Captures the screen unasked and uploads it
summary: Pictures of the screen travel to the network, and the user did not start the capture.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1513]
benign_uses: Casting and remote support.
match:
  any:
    - flow: {from: screen.capture, to: network.send}
      where: {user_action: false, background: true}
    - all:
        - uses: {capability: screen.capture, value: 'screencap|screenrecord'}
        - uses: {capability: command.exec}
        - uses: {capability: network.send}
      same: entry
      where: {user_action: false, background: true, library: false, within: 6}
    # Android always asks for consent, so what counts is who raised that prompt.
    - all:
        - uses: {capability: screen.request}
          where: {user_action: false}
        - any:
            - flow: {from: screen.capture, to: network.send}
            - all:
                - flow: {from: audio.record, to: network.send, source_api: setOutputFile}
                - uses: {capability: screen.capture}
tests: {matches: [spy], near_misses: [backup]}
