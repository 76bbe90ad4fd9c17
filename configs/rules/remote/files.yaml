id: remote/files
title: Reads a file that a remote party names
summary: A server or an SMS gives the path of a file, which code that uses the network then opens.
severity: suspicious
behaviour: Remote Control
category: spyware
attack: [T1533]
benign_uses: Remote support, and collectors of logs.
match:
  all:
    - flow: {from: remote, to: file.read, avoiding: 'OutputStream\(|Writer\(|File\(.*, |Dir\(|\.list'}
    - uses: {capability: network.send, api: 'OutputStream|execute|newCall'}
  same: entry
  where: {user_action: false, background: true, library: false, within: 6}
tests: {matches: [file-on-demand], near_misses: [file-on-demand-twin]}
