id: spy/on-command
title: Collects private data on remote command
summary: >-
  A server's reply chooses among several collectors of private data, with no action by the user.
severity: suspicious
behaviour: Remote Control
category: spyware
benign_uses: Parental control, anti-theft and desktop-sync apps.
match:
  any:
    - flow: {from: network.receive, to: sms.read, or_implicit: true}
    - flow: {from: network.receive, to: contacts.read, or_implicit: true}
    - flow: {from: network.receive, to: calllog.read, or_implicit: true}
    - flow: {from: network.receive, to: audio.record, or_implicit: true}
    - flow: {from: network.receive, to: camera.capture, or_implicit: true}
    - flow: {from: network.receive, to: screen.capture, or_implicit: true}
  at_least: 2
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
