id: spy/bridge
title: Hands private data to a web page
summary: A page from the network can call the app's code and get private data back.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
benign_uses: Hybrid apps that show only their own site.
match:
  all:
    - flow:
        from: [sms.read, contacts.read, calllog.read, calendar.read, accounts.read,
               accessibility.read, notification.read]
        to: web.bridge
    - uses: {capability: web.load, arguments: {position: 0, matches: '^https?:'}}
  where: {user_action: false}
tests: {matches: [contacts-bridge], near_misses: [contacts-bridge-twin]}
