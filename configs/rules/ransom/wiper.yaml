id: ransom/wiper
title: Deletes files in shared storage on remote command
summary: >-
  A service or receiver that hears from a server or an SMS walks shared storage and deletes what it
  finds.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1630.002, T1662]
benign_uses: Anti-theft apps, and apps that clear a cache there.
match:
  all:
    - all:
        - flow: {from: storage.shared, to: file.delete}
        - uses: {capability: file.list}
      same: method
    - uses: {capability: [network.receive, sms.read]}
    - not: {flow: {from: storage.shared, to: crypto.cipher}}
  same: entry
  where: {user_action: false, background: true, library: false}
tests: {matches: [storage-wiper], near_misses: [storage-wiper-twin]}
