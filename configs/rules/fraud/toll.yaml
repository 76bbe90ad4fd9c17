id: fraud/toll
title: Subscribes the user to paid services
summary: >-
  The app checks the operator, forces the mobile network, clicks in a web page by script and reads
  confirmation codes.
severity: suspicious
behaviour: Premium Service
category: trojan
attack: [T1643]
benign_uses: Carriers' own apps.
match:
  all:
    - uses: {capability: device.operator}
    - uses: {capability: network.cellular}
    - uses: {capability: web.click}
    - uses: {capability: [sms.read, notification.read]}
  where: {user_action: false}
tests: {matches: [toll_fraud], near_misses: [carrier_tool]}
