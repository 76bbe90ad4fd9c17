id: native/ransom
native: true
title: Demands a ransom for files
summary: It holds a ransom note, and lists or encrypts files.
severity: malicious
behaviour: Ransom
category: ransomware
attack: [T1486]
benign_uses: Security tools that hold such notes as signatures.
match:
  all:
    - uses: {capability: ransom.note}
      where: {grade: present}
    - uses: {capability: [native.encrypt, native.list_files]}
tests: {matches: [ransom], near_misses: [client]}
