id: dropper/downloaded-code
title: Loads code that it downloads
summary: >-
  Data from the network reaches a class loader, or a file that is then run, so the app can run code
  that no store or scanner has seen.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1407, T1544]
benign_uses: Plug-in and hot-fix frameworks, and some ad SDKs.
match:
  any:
    - flow: {from: network.receive, to: code.load}
    - flow: {from: network.receive, to: command.exec, via: 'FileOutput|Files\.(copy|write)', avoiding: 'FileInputStream|FileReader'}
      where: {user_action: false, library: false}
    # Data is not followed through Android's download manager.
    - all:
        - uses: {capability: network.download}
        - uses: {capability: code.load}
      where: {user_action: false, library: false}
tests: {matches: [remote_commands, reflective-loader], near_misses: [local_commands, reflective-loader-twin]}
