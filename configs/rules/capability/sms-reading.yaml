id: capability/sms-reading
title: Reads SMS messages
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1636.004]
match:
  uses: {capability: sms.read}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
