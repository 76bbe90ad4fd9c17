id: native/socket-shell
native: true
title: Hands a shell to the network
summary: A socket becomes a shell's input and output.
severity: malicious
behaviour: Remote Control
category: trojan
attack: [T1059, T1095]
benign_uses: Netcat and its kin.
match:
  any:
    - all:
        - flow: {from: native.socket, to: native.descriptor}
        - uses: {capability: command.exec}
        - uses: {capability: native.shell}
      same: method
    - flow: {from: native.socket, to: command.exec, sink_api: ^CreateProcess}
    - flow: {from: native.shell_socket, to: command.exec}
tests: {matches: [reverse_shell, windows_shell, tcp_redirect], near_misses: [pipeline, client]}
