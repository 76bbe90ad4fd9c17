id: remote/reply
title: Answers notifications with a server's text
summary: >-
  Text from a server is sent as the reply to other apps' notifications. Worms spread through
  messengers this way.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1517]
benign_uses: Watch companions and chat bots.
match:
  all:
    - flow: {from: network.receive, to: notification.reply}
    - uses: {capability: notification.read}
  same: entry
  where: {user_action: false}
tests: {matches: [reply-worm], near_misses: [reply-worm-twin]}
