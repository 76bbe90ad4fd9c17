id: spy/by-link
title: Puts private data in a link that it opens
summary: >-
  Private data leaves in the address of a page that the browser is made to open, which needs no
  permission for the network.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
benign_uses: Apps that open a search or a map at once.
match:
  flow:
    from: [sms.read, contacts.read, calllog.read, calendar.read, accounts.read, accessibility.read,
           notification.read, keyboard.input]
    to: link.open
    via: '"https?://'
  where: {user_action: false}
tests: {matches: [contacts-in-link], near_misses: [contacts-in-link-twin]}
