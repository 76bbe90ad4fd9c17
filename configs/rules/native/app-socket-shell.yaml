id: native/app-socket-shell
title: Hands a shell to the network from native code
summary: A socket becomes a shell's input and output.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1623.001, T1575]
benign_uses: Terminal and SSH server apps.
match:
  any:
    - all:
        - flow: {from: native.socket, to: native.descriptor}
        - uses: {capability: command.exec}
        - uses: {capability: native.shell}
      same: method
    - flow: {from: native.shell_socket, to: command.exec}
tests: {matches: [shell_library], near_misses: [quiet_library]}
