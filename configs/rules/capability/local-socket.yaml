id: capability/local-socket
title: Is controlled or read through a local socket
summary: Other programs on the device, or a computer through adb, can connect to it.
severity: info
benign_uses: Test and screen-mirroring tools.
match:
  uses: {capability: socket.local}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
