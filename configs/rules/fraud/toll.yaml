id: fraud/toll
title: Subscribes the user to paid services
summary: >-
  The app drives a web page by script, and does at least two of these: checks the operator, forces
  the mobile network, reads confirmation codes. Or it does all three, and sends the code off.
severity: suspicious
behaviour: Premium Service
category: trojan
attack: [T1643]
benign_uses: Carriers' own apps.
match:
  any:
    - all:
        - uses: {capability: web.click}
        - any: &steps
            - uses: {capability: device.operator}
            - uses: {capability: network.cellular}
            - uses: {capability: [sms.read, notification.read]}
          at_least: 2
    - all:
        - uses: {capability: [web.script, web.load]}
          where: {background: true}
        - all: *steps
      where: {library: false, within: 6}
    - all:
        - uses: {capability: web.script, api: evaluateJavascript}
          where: {background: true}
        - any: *steps
          at_least: 2
      where: {library: false, within: 6}
    - all:
        - flow: {from: [sms.read, notification.read], to: network.send}
        - all: *steps
      where: {library: false, within: 6}
  where: {user_action: false}
tests: {matches: [toll_fraud], near_misses: [carrier_tool]}
