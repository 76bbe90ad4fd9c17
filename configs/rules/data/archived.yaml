id: data/archived
title: Compresses what it collects before sending it
summary: Private data is written to an archive, and reaches the network.
severity: info
attack: [T1532]
benign_uses: Backup apps.
match:
  all:
    - flow:
        from: [private, storage.shared]
        to: archive.write
      where: {user_action: false}
    - rule: data/exfiltration
tests: {matches: [photos-upload], near_misses: [photos-upload-twin]}
