id: remote/server
title: Serves private data or control on a network port
summary: >-
  The app listens on a port, and code started with it sends private data or operates the screen.
  Whoever reaches the port may get the same.
severity: suspicious
behaviour: Remote Control
category: trojan
benign_uses: Test servers, remote desktops and browser-based phone managers.
match:
  all:
    - uses: {capability: network.listen}
    - any:
        - flow:
            from: [sms.read, contacts.read, calllog.read, clipboard.read, notification.read,
                   accessibility.read, screen.capture]
            to: network.send
        - all:
            - uses: {capability: screen.capture}
            - uses: {capability: [input.inject, accessibility.act]}
          where: {library: false}
  same: entry
  where: {user_action: false}
tests: {matches: [open_port], near_misses: [capable]}
