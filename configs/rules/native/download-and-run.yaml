id: native/download-and-run
native: true
title: Downloads a program and runs it
summary: One function fetches a file and starts a process, or a command pipes a download into a shell.
severity: suspicious
behaviour: Stealthy Download
category: trojan
attack: [T1105]
benign_uses: Installers and updaters.
match:
  any:
    - all:
        - uses: {capability: network.download}
        - uses: {capability: command.exec}
      same: method
    - all:
        - flow: {from: native.fetch_command, to: command.exec}
        - uses: {capability: native.fetch_command, value: '\| ?(ba)?sh|chmod |(?i:iex|start |mshta)'}
      same: method
tests: {matches: [dropper, windows_dropper], near_misses: [fetcher]}
