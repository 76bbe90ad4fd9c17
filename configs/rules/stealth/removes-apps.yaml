id: stealth/removes-apps
title: Has other apps removed, unasked
summary: >-
  With no action by the user, the app picks among the installed apps and asks Android to remove one.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1418]
benign_uses: Security apps and device management.
match:
  flow: {from: apps.list, to: package.uninstall}
  where: {user_action: false, library: false}
tests: {matches: [app-remover], near_misses: [app-remover-twin]}
