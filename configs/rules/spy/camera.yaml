id: spy/camera
title: Uses the camera unasked and uploads
summary: What the camera sees travels to the network, with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1512]
benign_uses: Video calls and anti-theft apps.
match:
  any:
    - flow: {from: camera.capture, to: network.send}
      where: {background: true}
    # On a screen, only a photo counts: scanners send what they read from the preview.
    - all:
        - flow: {from: camera.capture, to: network.send}
        - uses: {capability: camera.capture, api: takePicture}
    - all:
        - flow: {from: audio.record, to: network.send, source_api: setOutputFile}
        - uses: {capability: video.record, arguments: {position: 0, equals: [0, 1]}}  # The camera.
  where: {user_action: false}
tests: {matches: [spy], near_misses: [backup]}
