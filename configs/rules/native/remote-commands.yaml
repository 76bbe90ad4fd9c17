id: native/remote-commands
native: true
title: Runs commands that come from the network
summary: Received data reaches a shell or a new process.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1059, T1095]
benign_uses: Remote administration and build servers.
match:
  flow: {from: network.receive, to: command.exec}
tests: {matches: [command_loop], near_misses: [client]}
