id: spy/cookies
title: Uploads a web page's cookies
summary: Cookies, which hold a session, go out as the content of a request and not as its header.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1409]
benign_uses: Apps that hand a sign-in from their own site to their own server.
match:
  flow: {from: cookies.read, to: outside, sink_api: '->(write|print|send)'}
  where: {user_action: false, library: false}
tests: {matches: [cookie-theft], near_misses: [cookie-theft-twin]}
