id: native/hidden-script
native: true
title: Runs a hidden or encoded script
summary: It runs a command that decodes a script, or hides its window.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1027.010, T1059]
benign_uses: Installers.
match:
  flow: {from: native.hidden_script, to: command.exec}
tests: {matches: [hidden_script], near_misses: [fetcher]}
