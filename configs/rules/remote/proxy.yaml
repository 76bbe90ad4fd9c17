id: remote/proxy
title: Relays traffic for a remote party
summary: >-
  One socket names the host of another, and data passes between the two, so someone else's traffic
  leaves from this device.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1604]
benign_uses: Apps that share their bandwidth, and tunnels.
match:
  all:
    - flow: {from: socket.read, to: network.socket}
    - flow: {from: socket.read, to: network.send, sink_api: '->write\(\[B'}
  same: entry
  where: {user_action: false, library: false}
tests: {matches: [proxy-node], near_misses: [proxy-node-twin]}
