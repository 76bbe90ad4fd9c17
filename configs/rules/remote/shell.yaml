id: remote/shell
title: Runs shell commands that it is sent
summary: Data from a server, a web page or an SMS becomes part of a command line.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1623.001]
benign_uses: Remote administration and test tools.
match:
  flow: {from: [network.receive, sms.read, web.bridge], to: command.exec}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
