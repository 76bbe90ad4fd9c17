id: native/flooder
native: true
title: Floods other hosts
summary: It names several kinds of flooding attack, and opens sockets.
severity: suspicious
behaviour: Remote Control
category: trojan
attack: [T1498]
benign_uses: Load testers and intrusion detection.
match:
  all:
    - uses: {capability: native.flood}
      at_least: 2
      where: {grade: present}
    - uses: {capability: native.socket}
tests: {matches: [flooder], near_misses: [client]}
