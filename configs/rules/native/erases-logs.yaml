id: native/erases-logs
native: true
title: Erases logs
summary: It runs a command that clears logs or the history of commands.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1070]
benign_uses: Clean-up tools.
match:
  flow: {from: native.traces, to: command.exec}
tests: {matches: [log_wiper], near_misses: [fetcher]}
