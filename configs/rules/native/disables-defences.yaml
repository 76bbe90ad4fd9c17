id: native/disables-defences
native: true
title: Turns off security software
summary: It runs a command that disables antivirus software, a firewall or SELinux.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1562.001]
benign_uses: Administration tools.
match:
  flow: {from: native.defences, to: command.exec}
tests: {matches: [defence_killer], near_misses: [fetcher]}
