id: stealth/self-removal
title: Uninstalls itself
summary: With no action by the user, the app asks Android to remove its own package.
severity: info
attack: [T1630.001]
benign_uses: Installers that have done their work.
match:
  all:
    - uses: {capability: package.uninstall}
    - uses: {capability: [intent.address, package.uninstall], code: 'getPackageName\('}
  same: method
  where: {user_action: false}
tests: {matches: [survey], near_misses: [survey-twin]}
