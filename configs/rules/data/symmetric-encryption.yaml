id: data/symmetric-encryption
title: Encrypts what it sends with a shared key
summary: Private data passes through a cipher, and reaches the network.
severity: info
attack: [T1521.001]
benign_uses: End-to-end encrypted backup and messaging.
match:
  all:
    - all:
        - flow:
            from: [private, storage.shared]
            to: crypto.cipher
        - uses: {capability: crypto.algorithm, arguments: {position: 0, matches: '^(AES|DES|Blowfish|RC4|ARC|ChaCha)'}}
      same: class
      where: {user_action: false}
    - rule: data/exfiltration
tests: {matches: [collectors-interface], near_misses: [collectors-interface-twin]}
