id: stealth/quiet
title: Silences the device or removes notices
summary: >-
  With no action by the user, the app mutes the ringer, dismisses notifications or hides a download.
severity: info
attack: [T1628.002]
benign_uses: Quiet-hours apps and notification filters.
match:
  any:
    - uses: {capability: sound.mute, arguments: {position: 0, equals: [0, 3]}}  # Silent; no interruptions.
    - uses: {capability: notification.dismiss}
    - uses: {capability: network.download_notice, arguments: {position: 0, equals: 2}}  # Hidden.
  where: {library: false, user_action: false}
tests: {matches: [manager-dropper], near_misses: [manager-dropper-twin]}
