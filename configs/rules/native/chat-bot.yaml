id: native/chat-bot
native: true
title: Reports to a chat service
summary: It holds the address of a Telegram bot or a Discord webhook, and collects private data.
severity: suspicious
behaviour: Remote Control
category: spyware
attack: [T1102]
benign_uses: Monitoring and notification tools.
match:
  all:
    - uses: {capability: network.bot}
      where: {grade: present}
    - uses: {capability: [native.secrets, native.keys, screen.capture, clipboard.read, audio.record]}
tests: {matches: [sweeper], near_misses: [key_reader]}
