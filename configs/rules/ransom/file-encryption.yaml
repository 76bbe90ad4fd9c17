id: ransom/file-encryption
title: Encrypts and deletes files in shared storage
summary: >-
  One class walks folders, runs a cipher and deletes files, from an entry that opens shared storage
  with no action by the user.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1471]
benign_uses: File vaults.
match:
  all:
    - uses: {capability: storage.shared}
      where: {library: false}
    - all:
        - uses: {capability: file.list}
        - uses: {capability: crypto.cipher}
        - uses: {capability: file.delete}
      same: class
  same: entry
  where: {user_action: false}
tests: {matches: [ransomware], near_misses: [vault]}
