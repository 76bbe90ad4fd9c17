id: data/private-sent
title: Sends private data to a server
summary: >-
  Nothing shows that this happens behind the back of the user: it follows a tap.
severity: info
benign_uses: Backup, maps and sharing.
match:
  all:
    - flow:
        from: [sms.read, contacts.read, calllog.read, calendar.read, location.read, accounts.read,
               clipboard.read]
        to: network.send
    - not: {rule: data/exfiltration}
tests: {matches: [backup], near_misses: [spy]}
