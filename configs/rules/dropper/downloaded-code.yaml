id: dropper/downloaded-code
title: Loads code that it downloads
summary: >-
  Data from the network reaches a class loader, so the app can run code that no store or scanner has
  seen.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1407]
benign_uses: Plug-in and hot-fix frameworks, and some ad SDKs.
match:
  flow: {from: network.receive, to: code.load}
tests: {matches: [remote_commands], near_misses: [local_commands]}
