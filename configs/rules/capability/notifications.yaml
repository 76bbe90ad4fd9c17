id: capability/notifications
title: Reads other apps' notifications
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1517]
match:
  uses: {capability: notification.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
