id: ransom/demand
title: Locks or encrypts, and demands payment
summary: The app holds a ransom demand, and it encrypts files or locks the device.
severity: malicious
behaviour: Ransom
category: ransomware
match:
  all:
    - uses: {capability: ransom.note}
      where: {grade: present}
    - any:
        - rule: [ransom/file-encryption, ransom/screen-lock]
        - uses: {capability: [admin.lock, admin.password]}
          where: {user_action: false}
tests: {matches: [ransomware], near_misses: [vault]}
