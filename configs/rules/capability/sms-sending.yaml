id: capability/sms-sending
title: Sends SMS messages
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1582]
match:
  uses: {capability: sms.send}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
