id: remote/files
title: Reads a file that a remote party names
summary: A server or an SMS gives the path of a file, which code that uses the network then opens.
severity: suspicious
behaviour: Remote Control
category: spyware
attack: [T1533]
benign_uses: Remote support, and collectors of logs.
match:
  any:
    - all: &serves
        - flow: {from: remote, to: file.read, avoiding: 'OutputStream\(|Writer\(|File\(.*, |Dir\(|\.list'}
        - uses: {capability: network.send, api: 'OutputStream|execute|newCall'}
      where: {background: true, within: 6}
    - all: *serves
      where: {within: 3}
  same: entry
  where: {user_action: false, library: false}
tests: {matches: [file-on-demand], near_misses: [file-on-demand-twin]}
