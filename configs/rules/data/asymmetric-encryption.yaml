id: data/asymmetric-encryption
title: Encrypts what it sends with a public key
summary: Private data passes through a cipher, and reaches the network.
severity: info
attack: [T1521.002]
benign_uses: End-to-end encrypted backup and messaging.
match:
  all:
    - all:
        - flow:
            from: [private, storage.shared]
            to: crypto.cipher
        - uses: {capability: crypto.algorithm, arguments: {position: 0, matches: '^(RSA|ECIES)'}}
      same: class
      where: {user_action: false}
    - rule: data/exfiltration
tests: {matches: [survey], near_misses: [survey-twin]}
