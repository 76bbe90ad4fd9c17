id: native/secret-sweep
native: true
title: Looks for the secrets of several programs
summary: It names three or more stores of credentials, and can send data.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1552]
benign_uses: Browsers that import settings, password managers and secret scanners.
match:
  all:
    - uses: {capability: native.secrets}
      at_least: 3
      where: {grade: present}
    # An SSH client names each kind of its own keys.
    - uses: {capability: native.secrets, value: '(?i)login|cookies|credentials|key4|wallet|docker|history'}
      where: {grade: present}
    - uses: {capability: network.send}
tests: {matches: [sweeper], near_misses: [key_reader, ssh_client]}
