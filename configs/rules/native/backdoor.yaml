id: native/backdoor
native: true
title: Installs itself and takes commands
summary: It arranges to be started again, and runs what the network or a download gives it.
severity: malicious
behaviour: Remote Control
category: trojan
benign_uses: Remote management agents.
match:
  all:
    - rule: [native/cron, native/autostart, native/preload, native/ssh-key]
    - rule: [native/remote-commands, native/download-and-run]
tests: {matches: [persistent_bot, windows_dropper], near_misses: [command_loop]}
