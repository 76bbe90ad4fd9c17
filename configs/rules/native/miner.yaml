id: native/miner
native: true
title: Mines a cryptocurrency
summary: It speaks the protocol of a mining pool.
severity: suspicious
behaviour: Miner
category: trojan
attack: [T1496]
benign_uses: Miners that the owner has installed.
match:
  all:
    - uses: {capability: mining.pool}
      where: {grade: present}
    - uses: {capability: [network.socket, native.socket, command.exec]}
tests: {matches: [miner], near_misses: [client]}
