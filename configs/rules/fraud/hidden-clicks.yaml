id: fraud/hidden-clicks
title: Clicks in a web page that nobody sees
summary: >-
  A web view that is hidden, or that belongs to a service, is clicked by script or by made-up
  touches, or runs a server's script.
severity: suspicious
behaviour: Ads
category: adware
attack: [T1643]
benign_uses: Apps that sign in to a site which has no API.
match:
  all:
    - uses: {capability: web.load}
    - any:
        - uses: {capability: web.click}
        - flow: {from: network.receive, to: web.bridge, sink_api: evaluateJavascript}
          where: {background: true, within: 6}
        - all:
            - uses: {capability: input.dispatch}
            - uses: {capability: input.made_up}
          where: {within: 6}
    - any:
        - uses: {capability: web.load}
          where: {background: true}
        - uses: {capability: web.unseen, arguments: {position: 0, equals: [4, 8]}}  # INVISIBLE, GONE
  same: entry
  where: {user_action: false, library: false}
tests: {matches: [click-fraud], near_misses: [click-fraud-twin]}
