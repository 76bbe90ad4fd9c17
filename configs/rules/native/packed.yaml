id: native/packed
native: true
title: Hides its code in a packer
summary: Its real code is compressed or encrypted, and was not read.
severity: info
behaviour: Tricky Behavior
attack: [T1027.002]
benign_uses: Installers and copy protection.
match:
  gap: {kind: packed-binary}
tests: {matches: [packed], near_misses: [client]}
