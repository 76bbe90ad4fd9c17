id: spy/bridge
title: Hands private data to a web page
summary: A page from the network can call the app's code and get private data back.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
benign_uses: Hybrid apps that show only their own site.
match:
  any:
    - all:
        - flow:
            from: &personal [sms.read, contacts.read, calllog.read, calendar.read, accounts.read,
                             accessibility.read, notification.read]
            to: web.bridge
        - uses: {capability: web.load, arguments: {position: 0, matches: '^https?:'}}
    - flow: {from: *personal, to: web.bridge, via: 'https?://'}
  where: {user_action: false}
tests: {matches: [contacts-bridge], near_misses: [contacts-bridge-twin]}
