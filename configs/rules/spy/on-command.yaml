id: spy/on-command
title: Collects private data on remote command
summary: >-
  A server or an SMS turns on the microphone or the camera, or chooses among several collectors of
  private data, with no action by the user.
severity: suspicious
behaviour: Remote Control
category: spyware
benign_uses: Parental control, anti-theft and desktop-sync apps.
match:
  any:
    - all:
        - any:
            - flow: {from: remote, to: sms.read, or_implicit: true}
            - flow: {from: remote, to: contacts.read, or_implicit: true}
            - flow: {from: remote, to: calllog.read, or_implicit: true}
            - flow: {from: remote, to: location.read, or_implicit: true}
            - flow: {from: remote, to: screen.capture, or_implicit: true}
          at_least: 2
        # A server may also choose what a screen lists.
        - any:
            - flow: {from: private, to: outside}
            - flow: {from: remote, to: private, or_implicit: true}
              where: {background: true}
    - flow: {from: remote, to: [audio.record, camera.capture], or_implicit: true}
      where: {background: true, library: false, within: 6}
    - flow: {from: remote, to: [audio.record, camera.capture], or_implicit: true}
      where: {library: false, within: 3}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
