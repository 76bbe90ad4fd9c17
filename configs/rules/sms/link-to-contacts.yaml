id: sms/link-to-contacts
title: Texts a link to the user's contacts
summary: A link from someone known is how worms get themselves installed.
severity: info
attack: [T1660]
benign_uses: Invitations.
match:
  all:
    - rule: sms/to-contacts
    - uses: {capability: sms.send, arguments: {position: 2, matches: 'https?://'}}
tests: {matches: [sms-worm], near_misses: [sms-worm-twin]}
