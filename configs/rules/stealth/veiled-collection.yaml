id: stealth/veiled-collection
title: Hides the calls by which it collects data about the device
summary: >-
  An identifier, the location or the list of apps is read by reflection, under names that are decoded
  just before, and leaves the device with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1406]
benign_uses: Fraud-detection kits that guard their own code.
match:
  all:
    - flow:
        from: [device.id, location.read, apps.list, accounts.read, clipboard.read]
        to: outside
        source_api: 'reflect/Method;->invoke'
    - uses: {capability: text.hidden, value: '^get[A-Z]\w+$'}
  same: entry
  where: {user_action: false, library: false, within: 6}
tests: {matches: [veiled-identifier], near_misses: [veiled-identifier-twin]}
