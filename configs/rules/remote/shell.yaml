id: remote/shell
title: Runs shell commands that it is sent
summary: >-
  Data from a server, a web page or an SMS becomes part of a command line, is the program that it
  runs, or chooses the command.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1623.001]
benign_uses: Remote administration and test tools.
match:
  any:
    - flow: {from: [remote, web.bridge], to: command.exec}
    - flow: {from: remote, to: command.exec, or_implicit: true}
      where: {background: true, library: false, within: 6}
    - flow: {from: remote, to: command.exec, or_implicit: true}
      where: {library: false, within: 3}
  where: {user_action: false}
tests: {matches: [remote_commands], near_misses: [local_commands]}
