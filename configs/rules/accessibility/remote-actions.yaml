id: accessibility/remote-actions
title: Operates other apps on remote command
summary: >-
  Data from a server or an SMS drives clicks, gestures or global actions of an accessibility
  service.
severity: suspicious
behaviour: Abusing Accessibility
category: trojan
attack: [T1453, T1516]
benign_uses: Remote support and automation tools.
match:
  flow: {from: [network.receive, sms.read], to: accessibility.act, or_implicit: true}
  where: {user_action: false}
tests: {matches: [accessibility_bot], near_misses: [screen_reader]}
